// What is too wide for the screen scrolls by itself, starts at its match, and shows that it scrolls.
const SCROLLERS = ".display, .line, .wide, .drawing, .rows, .snippet, .text p, .glossary li, .members li";
const INLINE = ":is(.snippet, .text p) :is(mark:has(math), a.formula):not(.line *, mark *)";

function showSides(box) {
  const hidden = box.scrollWidth - box.clientWidth;
  const sides = [box.scrollLeft > 2 && "left", hidden - box.scrollLeft > 2 && "right"];
  if (hidden > 2) {
    box.dataset.more = sides.filter(Boolean).join(" ");
    if (!box.matches("a") && !box.querySelector("a")) box.tabIndex = 0;
  } else if ("more" in box.dataset) {
    delete box.dataset.more;
    if (box.scrollHeight <= box.clientHeight) box.removeAttribute("tabindex");
  }
}

// A drawing without a match starts at its root, which is in the middle.
function showMatch(box) {
  const match = box.querySelector(".match, .graph .common") ?? box.querySelector("td mark");
  if (!match && !box.matches(".drawing")) return;
  const { left, width } = (match ?? box.lastElementChild).getBoundingClientRect();
  const room = box.clientWidth - width;
  box.scrollLeft += left - box.getBoundingClientRect().left - (match ? Math.max(room, 0) : room) / 2;
}

function fit() {
  for (const one of document.querySelectorAll(".wide")) one.classList.remove("wide");
  const isWide = (one) => one.offsetWidth > one.closest("p").clientWidth - 24;
  for (const one of [...document.querySelectorAll(INLINE)].filter(isWide)) one.classList.add("wide");
  const overflows = (box) => box.scrollWidth > box.clientWidth || "more" in box.dataset;
  for (const box of [...document.querySelectorAll(SCROLLERS)].filter(overflows)) {
    showMatch(box);
    showSides(box);
  }
}

// In a passage that is taller than the screen, or on a PDF's page, the match may lie far down.
function showTarget() {
  const target = document.querySelector("#box:target, #here:target :is(mark, .match)");
  const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  if (!target || isReturn) return;
  if (target.id === "box" || target.getBoundingClientRect().bottom > innerHeight) {
    target.scrollIntoView({ block: "center", inline: "center" });
  }
}

addEventListener("scroll", ({ target }) => target.matches?.(SCROLLERS) && showSides(target), true);
for (const preview of document.querySelectorAll(".preview")) {
  new MutationObserver(() => showSides(preview)).observe(preview, { childList: true });
}

// The picture of a formula is refused if its PDF has changed since it was indexed.
for (const picture of document.querySelectorAll(".cutting img")) {
  const explain = () => picture.parentElement.replaceChildren("The PDF is not as it was indexed");
  picture.addEventListener("error", explain);
  if (picture.complete && picture.currentSrc && !picture.naturalWidth) explain();
}

let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== width) fit(); // A phone changes the height whenever it hides its address bar.
  width = innerWidth;
});
fit();
const loaded = new Promise((done) => addEventListener("load", done));
Promise.all([loaded, document.fonts.ready]).then(fit).then(showTarget);
