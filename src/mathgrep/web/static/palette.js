// Types symbols and templates into the box that was last in use.
const boxes = [...document.querySelectorAll("[data-typeset]")];
let box = boxes[0];
for (const one of boxes) one.addEventListener("focus", () => (box = one));

/** Whether a formula typed after this text would stand among words. */
function needsDollars(before) {
  const dollars = before.split("$").length - 1;
  const afterWord = /(^|\s)(?!(sin|cos|tan|log|exp|lim)\s)\p{L}{3,}\s+$/u.test(before);
  return dollars % 2 === 0 && (dollars > 0 || afterWord);
}

function insert(text) {
  const start = box.selectionStart;
  const typed = needsDollars(box.value.slice(0, start)) ? `$${text}$` : text;
  box.focus();
  box.setRangeText(typed, start, box.selectionEnd, "end");
  const placeholder = /\{(\w+)/.exec(typed);
  if (placeholder) {
    const from = start + placeholder.index + 1;
    box.setSelectionRange(from, from + placeholder[1].length);
  } else if (typed !== text) {
    box.selectionEnd -= 1;
  }
  box.dispatchEvent(new Event("input"));
}

// Each row of keys is one stop for Tab, and the arrow keys move along it.
for (const row of document.querySelectorAll(".palette [role=toolbar]")) {
  const keys = [...row.children];
  for (const [at, key] of keys.entries()) {
    key.addEventListener("click", () => insert(key.dataset.insert));
    key.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return;
      const next = keys.at((at + step) % keys.length);
      [key.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    });
  }
}
