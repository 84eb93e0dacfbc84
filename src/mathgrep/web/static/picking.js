// Keeps the ticks and the worksheet in step. A tick's value is its exercise as the worksheet holds it.
import { attempt, results, worksheet } from "./teaching.js";

const ticksOf = (family) => [...family.querySelectorAll(".entry > .pick input")];
const sameExercise = ({ text, instruction }) => JSON.stringify([text, instruction]);
const exerciseOf = (tick) => sameExercise(JSON.parse(tick.value));

export function showPicks() {
  const { problems } = worksheet.get();
  const picked = new Set(problems.map(sameExercise));
  for (const tick of results.querySelectorAll(".pick input")) tick.checked = picked.has(exerciseOf(tick));
  for (const button of results.querySelectorAll("[data-action=pick]")) {
    button.textContent = ticksOf(button.closest(".family")).every((tick) => tick.checked) ? "Pick none" : "Pick all";
  }
  const count = document.getElementById("picked");
  if (count) count.textContent = problems.length ? `${problems.length} on the worksheet` : "Tick some exercises.";
}

/** A new exercise goes below the last one with its instruction, which is then printed only once. */
function pick(ticks, wanted) {
  worksheet.change((sheet) => {
    for (const tick of ticks) {
      const problem = JSON.parse(tick.value);
      const at = sheet.problems.findIndex((one) => one.text === problem.text && one.instruction === problem.instruction);
      if (!wanted && at >= 0) sheet.problems.splice(at, 1);
      if (!wanted || at >= 0) continue;
      const last = problem.instruction ? sheet.problems.findLastIndex((one) => one.instruction === problem.instruction) : -1;
      sheet.problems.splice(last + 1 || sheet.problems.length, 0, problem);
      sheet.title ??= tick.closest(".family").querySelector("[data-heading]")?.dataset.heading;
    }
  });
  showPicks();
}

export function pickFamily(button) {
  const ticks = ticksOf(button.closest(".family"));
  pick(ticks, !ticks.every((tick) => tick.checked));
}

/** Makes a correction, and carries it over to the exercises that are on the worksheet already. */
export async function withPicksCorrected(correct) {
  const byLine = () => [...results.querySelectorAll(".entry")].map((one) => [one.dataset.place, one.querySelector("input")]);
  const places = new Map(byLine().map(([place, tick]) => [exerciseOf(tick), place]));
  await correct();
  const ticks = new Map(byLine());
  worksheet.change((sheet) => {
    sheet.problems = sheet.problems.flatMap((problem) => {
      const place = places.get(sameExercise(problem));
      if (place === undefined) return [problem];
      return ticks.has(place) ? [JSON.parse(ticks.get(place).value)] : [];
    });
  });
  showPicks();
}

results.addEventListener("change", ({ target }) => attempt(() => pick([target], target.checked)));
addEventListener("pageshow", showPicks);
addEventListener("storage", showPicks);
