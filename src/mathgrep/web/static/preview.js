// Typesets a box's text as it is typed. The server does it, so the preview matches the search.
const PAUSE_MS = 80;
const SMALLEST_PERCENT = 75;

/** Shrinks a large formula, since the preview keeps its height so that nothing below it moves. */
function fit(preview) {
  const overflows = () => preview.scrollHeight > preview.clientHeight || preview.scrollWidth > preview.clientWidth;
  preview.style.fontSize = "";
  for (let percent = 115; percent >= SMALLEST_PERCENT && overflows(); percent -= 10) {
    preview.style.fontSize = `${percent}%`;
  }
  // What still has to be scrolled must be within the keyboard's reach.
  if (overflows()) preview.tabIndex = 0;
  else preview.removeAttribute("tabindex");
}

for (const box of document.querySelectorAll("[data-typeset]")) {
  const preview = document.getElementById(`${box.id}-preview`);
  let timer, request;

  async function typeset() {
    request?.abort();
    request = new AbortController();
    if (!box.value.trim()) return preview.replaceChildren();
    try {
      const body = JSON.stringify({ text: box.value, query: box.dataset.typeset });
      const response = await fetch("/typeset", { method: "POST", body, signal: request.signal });
      preview.innerHTML = response.ok ? await response.text() : "";
      fit(preview);
    } catch (failure) {
      if (failure.name !== "AbortError") preview.textContent = "The server does not answer. Is it still running?";
    }
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(typeset, PAUSE_MS);
  });
  addEventListener("pageshow", typeset);
  new ResizeObserver(() => fit(preview)).observe(box);
}
