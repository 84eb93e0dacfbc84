// The worksheet's view: its title, order and room, printing it, and saving it as LaTeX.
import { attempt, onActions, post, redraw, remembered, results, worksheet } from "./teaching.js";

const settings = document.getElementById("settings");
const fields = settings.elements;
const given = JSON.parse(settings.dataset.sheet);
// A worksheet that a link brings is edited apart, and leaves the teacher's own picks alone.
const kept = given.problems.length ? remembered(`link${location.search}`, given, sessionStorage) : worksheet;
const current = () => ({ ...given, ...kept.get() });
const titled = (sheet = current()) => ({ ...sheet, title: sheet.title.trim() || given.title });

function showTitle() {
  document.title = titled().title; // A browser prints this, and names a PDF by it.
  for (const one of results.querySelectorAll("[data-title]")) one.textContent = document.title;
}

async function draw() {
  const sheet = current();
  settings.hidden = !sheet.problems.length;
  fields.title.value = sheet.title;
  fields.room.value = sheet.room;
  fields.key.checked = sheet.key;
  await redraw("/worksheet", { sheet: titled() }, "Making the worksheet…");
  showTitle();
}

/** Takes an exercise out, and puts it back `by` places further on, or not at all. */
async function shift(button, by) {
  if (results.ariaBusy === "true") return; // The numbers on the screen are out of date.
  const from = Number(button.closest("li").dataset.at);
  let to;
  kept.change(({ problems }) => {
    const taken = problems.splice(from, 1);
    to = Math.max(0, Math.min(from + by, problems.length - !by));
    if (by) problems.splice(to, 0, ...taken);
  });
  results.ariaBusy = "true";
  await draw().finally(() => (results.ariaBusy = "false"));
  document.getElementById(`${button.dataset.action}-${to + 1}`)?.focus();
}

async function save() {
  const sheet = titled();
  const href = URL.createObjectURL(await (await post("/worksheet.tex", { sheet }, "Saving…")).blob());
  const name = sheet.title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "worksheet";
  Object.assign(document.createElement("a"), { href, download: `${name}.tex` }).click();
}

function clear() {
  if (!confirm("Remove all the exercises from the worksheet?")) return;
  kept.change((sheet) => Object.assign(sheet, { problems: [], title: undefined }));
  return draw();
}

onActions({
  up: (button) => shift(button, -1),
  down: (button) => shift(button, 1),
  remove: (button) => shift(button, 0),
  print: () => print(),
  save,
  clear,
});
settings.addEventListener("submit", (event) => event.preventDefault());
settings.addEventListener("input", ({ target }) =>
  attempt(() => {
    kept.change((sheet) => (sheet[target.name] = target.name === "key" ? target.checked : target.value));
    return target.name === "title" ? showTitle() : draw();
  }),
);
addEventListener("storage", ({ key }) => key === "mathgrep-worksheet" && attempt(draw));
addEventListener("pageshow", ({ persisted }) => persisted && attempt(draw));
if (!given.problems.length && kept.get().problems.length) results.replaceChildren();
attempt(draw);
