// The server renders every view in full. These modules add what only a browser can do.
import "./buttons.js";
import "./forms.js";
import "./indexing.js";
import "./palette.js";
import "./preview.js";
import "./scrolling.js";
