// Shows how far the server has come with indexing. Once that is over, the page asks no more.
const PAUSE_MS = 700;

const banner = document.getElementById("indexing");
const [text, bar, again] = banner.children;
const results = document.getElementById("results");
const isWelcome = document.body.matches(".search-page") && !location.search;
let shown;

const json = async (url) => (await fetch(url)).json();

/** The first page describes the index, so it is replaced as the index grows. */
async function refreshWelcome(documents) {
  if (!isWelcome || documents === shown || results.contains(document.activeElement)) return;
  const page = new DOMParser().parseFromString(await (await fetch("/")).text(), "text/html");
  results.replaceChildren(...page.getElementById("results").childNodes);
  shown = documents;
}

async function follow() {
  const { indexing, done, total } = await json("/api/status");
  if (!indexing && banner.hidden && !results.querySelector(".empty")) return;
  const { documents } = await json("/api/info");
  const count = `${documents.toLocaleString("en")} document${documents === 1 ? "" : "s"}`;
  await refreshWelcome(documents);
  if (!indexing) {
    text.textContent = `Indexing has finished, with ${count}.`;
    bar.hidden = true;
    again.hidden = false;
    return;
  }
  text.textContent = documents ? `Indexing. You can already search ${count}.` : "Indexing…";
  if (total) bar.value = done / total;
  banner.hidden = false;
  setTimeout(followQuietly, PAUSE_MS);
}

/** If the server has ended, there is no progress to show. */
const followQuietly = () => follow().catch(() => (banner.hidden = true));

again.addEventListener("click", () => location.reload());
followQuietly();
