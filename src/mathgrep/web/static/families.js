// The view of families: pasting, uploading, correcting, moving, and asking for more.
import { pickFamily, showPicks, withPicksCorrected } from "./picking.js";
import { attempt, measure, onActions, parsed, post, redraw, remembered, results } from "./teaching.js";

const LONGEST_URL = 8000;
/** The clipboard's HTML is read if it has what its plain text loses: formulas, powers, numbering. */
const RICH = /<(\w+:)?(math|oMath|su[bp]|ol)[\s>]|mjx-container|math\/tex/i;

const box = document.getElementById("list");
const file = document.getElementById("file");
const edits = remembered("edits", { corrections: {}, moves: {} });
/** The last list: its text and, if that was made from a file or HTML, the lines that were read. */
const last = remembered("list", { list: "" });
let shown = { list: box.value };
let imported;

async function draw() {
  const before = document.getElementById("readings");
  const scrolled = before?.lastElementChild.scrollTop;
  const { list, lines } = shown;
  await redraw("/families", { ...(lines ? { lines } : { list }), ...edits.get() }, "Sorting…");
  const after = document.getElementById("readings");
  if (before && after) {
    after.open = before.open;
    after.lastElementChild.scrollTop = scrolled;
  }
  showPicks();
}

/** Tells what a file held that could not be read. */
function warn({ warnings = [] }) {
  const notice = document.getElementById("warnings");
  const paragraph = (words) => Object.assign(document.createElement("p"), { textContent: `Not everything was read: ${words}` });
  notice.replaceChildren(...warnings.map(paragraph));
  notice.hidden = !warnings.length;
}

function show(state) {
  shown = imported = state;
  box.value = state.list;
  box.rows = state.list ? 4 : 10;
  warn(state);
  last.forget();
  last.change((kept) => Object.assign(kept, state));
}

/** A list that is too long for a URL is kept in the browser's history, so Back and reload work. */
function sort(state = box.value === imported?.list ? imported : { list: box.value }) {
  const query = `?${new URLSearchParams({ list: state.list })}`;
  const url = state.list && query.length < LONGEST_URL ? `/families${query}` : "/families";
  history[state.list === shown.list ? "replaceState" : "pushState"](state, "", url);
  show(state);
  return draw();
}

async function read(content, name = "") {
  if (content.size > file.dataset.largest) throw new Error(`it is larger than ${file.dataset.largest / 1e6} MB`);
  return (await post(`/upload?${new URLSearchParams({ name })}`, content, "Reading…")).json();
}

async function upload(chosen) {
  const found = await read(chosen, chosen.name);
  if (!found.list) throw new Error(`${chosen.name} is empty`);
  await sort(found);
}

document.getElementById("sorting").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(sort);
});
file.addEventListener("change", () => attempt(() => upload(file.files[0])).then(() => (file.value = "")));
box.addEventListener("drop", (event) => {
  const [dropped] = event.dataTransfer.files;
  if (!dropped) return;
  event.preventDefault();
  attempt(() => upload(dropped));
});
box.addEventListener("paste", (event) => {
  const [html, plain] = ["html", "plain"].map((type) => event.clipboardData.getData(`text/${type}`));
  if (!RICH.test(html)) return;
  event.preventDefault();
  box.readOnly = true;
  attempt(async () => {
    let found;
    try {
      found = imported = await read(new Blob([html]));
      warn(found);
    } finally {
      box.readOnly = false;
      box.focus();
      // Unlike setting the value, this can be undone.
      document.execCommand("insertText", false, found?.list || plain);
    }
  });
});

/** Opens a dialog, and gives the value of the button that closed it. */
function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((done) => dialog.addEventListener("close", () => done(dialog.returnValue), { once: true }));
}

async function correct(button) {
  const dialog = document.getElementById("correcting");
  const fields = dialog.firstElementChild.elements;
  const { dataset } = button.closest("li");
  const [key, [role, text, ...rest]] = [dataset.key, dataset.line].map((one) => JSON.parse(one));
  fields.text.value = text || key.slice(key.indexOf("\n") + 1);
  fields.role.value = text ? role : "";
  dialog.querySelector("[value=undo]").hidden = !(key in edits.get().corrections);
  const answer = await ask(dialog);
  if (!answer) return;
  const line = [fields.role.value || role, fields.role.value && fields.text.value.trim(), ...rest];
  edits.change(({ corrections }) => (corrections[key] = answer === "save" ? line : undefined));
  await withPicksCorrected(draw);
  document.getElementById(button.id).focus();
}

async function move(button) {
  const dialog = document.getElementById("moving");
  const form = dialog.firstElementChild;
  const others = [...results.querySelectorAll(".family")].filter((one) => !one.contains(button));
  const names = others.map((one) => one.dataset.name);
  const choices = names.map((textContent, value) =>
    Object.assign(document.createElement("button"), { textContent, value, className: "button", formNoValidate: true }),
  );
  if (choices.length) choices[0].autofocus = true; // The box would bring up a phone's keyboard.
  form.reset();
  dialog.querySelector(".choices").replaceChildren(...choices);
  const answer = await ask(dialog);
  const name = answer === "new" ? form.elements.family.value.trim() : answer && names[answer];
  if (!name) return;
  edits.change(({ moves }) => (moves[JSON.parse(button.closest(".entry").dataset.key)] = name));
  await draw();
  document.getElementById(button.id).focus();
}

/** Fetches the exercises that are like those of the button's entry or family. */
async function similarTo(button, k) {
  const owner = button.closest(".entry, .family");
  const exercises = (entries) => [...entries].map((one) => JSON.parse(one.dataset.exercise));
  const members = owner.matches(".entry") ? [owner] : [...owner.querySelectorAll(".entry")];
  const like = exercises(members.sort((one, other) => one.dataset.rank - other.dataset.rank));
  const without = exercises(results.querySelectorAll(".entry")).map(([text]) => text);
  button.ariaBusy = "true";
  const response = await post("/similar", { like, without, k }, "Searching…").finally(() => (button.ariaBusy = null));
  const panel = (await parsed(response)).querySelector(".similar");
  owner.querySelector(":scope > .similar")?.remove();
  owner.append(panel);
  measure(panel);
  showPicks();
  return panel;
}

async function similar(button) {
  const open = button.closest(".entry, .family").querySelector(":scope > .similar");
  if (open) open.remove();
  else (await similarTo(button)).scrollIntoView({ block: "nearest" });
  button.ariaExpanded = String(!open);
}

async function further(button) {
  const seen = button.parentElement.querySelectorAll(".pick").length;
  const ticks = (await similarTo(button, Number(button.value))).querySelectorAll("input");
  ticks[Math.min(seen, ticks.length - 1)].focus();
}

function restart() {
  edits.forget();
  box.focus();
  return sort({ list: "" });
}

onActions({ correct, move, similar, further, restart, pick: pickFamily });

// The server has drawn the list in the URL, but without the edits that only this browser knows.
function restore(isDrawn) {
  const list = new URLSearchParams(location.search).get("list");
  const state = history.state ?? (list === null ? last.get() : { list });
  history.replaceState(state, "");
  show(state);
  const isEdited = Object.values(edits.get()).some((one) => Object.keys(one).length);
  if (!isDrawn || (state.list && (list === null || state.lines || isEdited))) return draw();
}
addEventListener("popstate", () => history.state && attempt(() => restore(false)));
attempt(() => restore(true));
