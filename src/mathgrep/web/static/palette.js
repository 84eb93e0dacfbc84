// Types symbols and templates into the box that was last in use, and moves between their slots.
import { SLOT, nextStop, previousStop, typedBy } from "./editing.js";

const palette = document.querySelector(".palette");
const boxes = [...document.querySelectorAll("[data-typeset]")];
let box = boxes[0];

function press(key) {
  const { value, selectionStart: start, selectionEnd: end } = box;
  const typed = typedBy(key.dataset, value, start, end);
  box.focus({ preventScroll: true });
  // This command is the only edit that browsers add to their history for undoing.
  document.execCommand("insertText", false, typed);
  const slot = typed.indexOf(SLOT);
  if (slot >= 0) box.setSelectionRange(start + slot, start + slot + 1);
  else if (typed.endsWith("$")) box.selectionEnd -= 1;
}

/** Selects the next or the previous slot, and tells whether there was one. */
function move(isBack) {
  const stop = isBack ? previousStop(box.value, box.selectionStart) : nextStop(box.value, box.selectionEnd);
  if (stop) box.setSelectionRange(...stop);
  return Boolean(stop);
}

for (const one of boxes) {
  one.addEventListener("focus", () => (box = one));
  one.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && move(event.shiftKey)) event.preventDefault();
  });
}

// Each row of keys is one stop for Tab, and the arrow keys move along it.
for (const row of document.querySelectorAll(".palette [role=toolbar]")) {
  const keys = [...row.children];
  for (const [at, key] of keys.entries()) {
    key.addEventListener("click", () => press(key));
    key.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return;
      const next = keys.at((at + step) % keys.length);
      [key.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    });
  }
}

function storage() {
  try {
    return sessionStorage;
  } catch {
    return {}; // A browser that blocks cookies blocks this too.
  }
}

/** Notes the state of the form, for the page that answers it. */
function remember() {
  const caret = [box.selectionStart, box.selectionEnd];
  const filter = document.activeElement.closest(".filter div")?.ariaLabel;
  storage().entry = JSON.stringify({ open: palette.open, filter, id: box.id, text: box.value, caret });
}

function restore() {
  const { open, filter, id, text, caret } = JSON.parse(storage().entry ?? "{}");
  palette.open = Boolean(open);
  // The list in which a box was just ticked stays open, so that more can be ticked.
  for (const list of document.querySelectorAll(".filter div")) list.parentElement.open = list.ariaLabel === filter;
  const last = boxes.find((one) => one.id === id && one.value === text);
  if (!last?.value) return box.setSelectionRange(box.value.length, box.value.length);
  (box = last).setSelectionRange(...caret);
  // On a touch screen, focus would bring up a keyboard that hides the results.
  if (!location.hash && !matchMedia("(pointer: coarse)").matches) box.focus({ preventScroll: true });
}

if (palette) {
  // A click on the palette leaves the focus, and so the selection, in the box.
  palette.addEventListener("mousedown", (event) => event.preventDefault());
  palette.querySelector("[data-next]").addEventListener("click", () => {
    box.focus({ preventScroll: true });
    move(false);
  });
  addEventListener("pagehide", remember);
  addEventListener("pageshow", (event) => event.persisted && restore());
  restore();
}
