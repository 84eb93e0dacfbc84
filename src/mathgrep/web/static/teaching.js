// What the teacher's two views share: the browser's memory, requests, and formulas that fit.
export const results = document.getElementById("results");
const status = document.getElementById("status");
const failure = document.getElementById("failure");

/** An object that outlives the page. It is read anew each time, since another tab may change it. */
export function remembered(name, initial, storage = localStorage) {
  const key = `mathgrep-${name}`;
  const get = () => ({ ...structuredClone(initial), ...JSON.parse(storage.getItem(key)) });
  function change(edit) {
    const value = get();
    edit(value);
    storage.setItem(key, JSON.stringify(value));
  }
  return { get, change, forget: () => storage.removeItem(key) };
}

export const worksheet = remembered("worksheet", { problems: [] });

/** Runs an action, and tells the teacher why if it fails. */
export async function attempt(action) {
  failure.hidden = true;
  try {
    await action();
  } catch (problem) {
    if (problem.name === "AbortError") return;
    const message = document.createElement("p");
    message.textContent = `That did not work: ${problem.message}.`;
    failure.replaceChildren(message);
    failure.hidden = false;
    failure.scrollIntoView({ block: "nearest" });
  }
}

/** Each button names its action in `data-action`. Buttons come and go as the view is redrawn. */
export function onActions(actions) {
  addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action]");
    if (button) attempt(() => actions[button.dataset.action](button));
  });
}

export async function post(url, body, busy, signal) {
  status.textContent = busy;
  try {
    const sent = body instanceof Blob ? body : JSON.stringify(body);
    const response = await fetch(url, { method: "POST", body: sent, signal }).catch((problem) => {
      throw signal?.aborted ? problem : new Error("the server does not answer");
    });
    if (!response.ok) throw new Error((await response.json()).error);
    return response;
  } finally {
    if (!signal?.aborted) status.textContent = "";
  }
}

export const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

let drawing;

/** Replaces the results with those of the view at `url`. A later call overtakes an earlier one. */
export async function redraw(url, body, busy) {
  drawing?.abort();
  const { signal } = (drawing = new AbortController());
  const page = await parsed(await post(url, body, busy, signal));
  signal.throwIfAborted();
  results.replaceChildren(...page.getElementById("results").childNodes);
  measure(results);
}

/** Notes the width of each stretch of a formula in ems, so that the styles can shrink it to fit. */
export function measure(within) {
  const stretches = [...within.querySelectorAll(".stretch")];
  for (const one of stretches) one.style.removeProperty("--ems");
  const ems = stretches.map((one) => one.offsetWidth / parseFloat(getComputedStyle(one).fontSize));
  stretches.forEach((one, at) => ems[at] > 6 && one.style.setProperty("--ems", ems[at] * 1.03));
}

addEventListener("toggle", ({ target }) => target.open && measure(target), true);
document.fonts.load('1em "STIX Two Math"').then(() => measure(results));
