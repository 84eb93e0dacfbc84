// The server renders every view in full. These modules add what only a browser can do.
import "./buttons.js";
import "./forms.js";
import "./palette.js";
import "./preview.js";

// A drawing that is wider than the screen starts scrolled to its root.
for (const drawing of document.querySelectorAll(".drawing")) {
  drawing.scrollLeft = (drawing.scrollWidth - drawing.clientWidth) / 2;
}
