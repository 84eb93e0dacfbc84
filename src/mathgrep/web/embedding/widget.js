// A search box for a documentation site. It lives in a shadow tree, out of the site's styles.
(() => {
  const PAGE = 10;
  const PAUSE = 200;
  const script = document.currentScript ?? document.querySelector("script[src*='/widget.js']");
  // A proxy may put the server under any path, so each address is relative to this script's.
  const onServer = (path) => new URL(path, script.src);

  const host = document.createElement("mathgrep-search");
  const root = host.attachShadow({ mode: "open" });
  const styles = new CSSStyleSheet();
  styles.replaceSync("STYLES");
  root.adoptedStyleSheets = [styles];
  root.innerHTML = `
    <form class="mathgrep" role="search" aria-label="Formulas">
      <input type="search" maxlength="2000" aria-label="Search formulas and text"
        placeholder="Search formulas" autocomplete="off" autocapitalize="off" autocorrect="off"
        spellcheck="false" enterkeyhint="search">
      <div class="panel">
        <p role="status"></p>
        <ol class="hits"></ol>
        <button type="button" hidden>More hits</button>
      </div>
    </form>`;
  const [form, input, panel, status, list, more] =
    ["form", "input", ".panel", "p", "ol", "button"].map((one) => root.querySelector(one));

  // The browser fetches the font only once a formula is shown.
  const font = `url("${onServer("static/STIXTwoMath-Regular.ttf")}")`;
  document.fonts.add(new FontFace("mathgrep", font, { display: "swap" }));

  let running, timer;

  async function search(offset = 0) {
    clearTimeout(timer);
    running?.abort();
    const { signal } = (running = new AbortController());
    if (!input.value.trim()) return show({ notices: ["Type a formula, as in x^2 + y^2, or words."] });
    const url = onServer("widget/hits");
    url.search = new URLSearchParams({ q: input.value, k: PAGE, offset });
    if (script.dataset.in) url.searchParams.set("in", script.dataset.in);
    const answer = await fetch(url, { signal })
      .then((response) => response.json())
      .catch(() => ({ error: "the search server does not answer this site" }));
    if (!signal.aborted) show(answer, offset);
  }

  function show({ markup = "", count, notices = [], error }, offset = 0) {
    if (!offset) list.replaceChildren();
    // The server has escaped every text in this markup.
    list.insertAdjacentHTML("beforeend", markup);
    const total = list.children.length;
    const sentences = [...notices];
    if (error) sentences.push(`Cannot search: ${error}.`);
    if (count !== undefined) sentences.unshift(`${total || "No"} hit${total === 1 ? "" : "s"}.`);
    status.textContent = sentences.join(" ");
    if (offset) (list.children[offset]?.querySelector("a") ?? input).focus();
    else panel.scrollTop = 0;
    more.hidden = count !== PAGE;
    // A keyboard can scroll a wide formula only if it can reach it.
    for (const one of list.querySelectorAll(".display, .snippet, .line")) {
      if (one.scrollWidth > one.clientWidth) one.tabIndex = 0;
    }
  }

  const setOpen = (isOpen) => form.classList.toggle("open", isOpen);

  function move(step) {
    const stops = [input, ...list.querySelectorAll("a"), ...(more.hidden ? [] : [more])];
    const here = root.activeElement.closest("li")?.querySelector("a") ?? root.activeElement;
    stops.at((stops.indexOf(here) + step) % stops.length).focus();
  }

  input.addEventListener("focus", () => {
    setOpen(true);
    if (!list.children.length) search();
  });
  input.addEventListener("click", () => setOpen(true));
  input.addEventListener("input", () => {
    setOpen(true);
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    setOpen(true);
    search();
  });
  more.addEventListener("click", () => search(list.children.length));
  // A hit on the page that is open only scrolls it, and the panel must not hide the place.
  list.addEventListener("click", (event) => {
    if (event.target.closest("a") && !(event.ctrlKey || event.metaKey)) setOpen(false);
  });
  form.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Escape", "ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") input.focus();
    setOpen(event.key !== "Escape");
    if (event.key !== "Escape") move(event.key === "ArrowDown" ? 1 : -1);
  });
  // A theme cannot see that a field in here has the focus, and would take `/` or `n` as a shortcut.
  for (const type of ["keydown", "keypress", "keyup"]) {
    form.addEventListener(type, (event) => event.stopPropagation());
  }
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, (event) => event.target === host || setOpen(false));
  }

  function place() {
    const chosen = script.dataset.into && document.querySelector(script.dataset.into);
    if (chosen) chosen.append(host);
    else if (script.matches("body * script")) script.after(host);
    else {
      form.classList.add("floating");
      document.body.append(host);
    }
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", place);
  else place();
})();
