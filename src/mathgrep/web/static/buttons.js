// Handles the buttons that copy a formula, pick exercises and print.
const CONFIRMATION_MS = 1500;

function onClick(selector, action) {
  for (const button of document.querySelectorAll(selector)) {
    button.addEventListener("click", () => action(button));
  }
}

async function copy(button, text) {
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers deny the clipboard to pages that are neither local nor encrypted.
    return prompt("Copy this:", text);
  }
  button.textContent = document.getElementById("status").textContent = "Copied";
  setTimeout(() => {
    button.textContent = label;
    document.getElementById("status").textContent = "";
  }, CONFIRMATION_MS);
}

onClick("[data-latex]", (button) => copy(button, button.dataset.latex));

onClick("[data-mathml]", (button) => {
  const math = button.closest(".hit").querySelector(".display math").cloneNode(true);
  for (const match of math.querySelectorAll(".match")) match.removeAttribute("class");
  copy(button, new XMLSerializer().serializeToString(math));
});

onClick("[data-print]", () => print());

const picking = document.querySelector("form[action='/worksheet']");
const ticksOf = (button) => [...button.closest(".family").querySelectorAll("input")];
const allPicked = (button) => ticksOf(button).every((tick) => tick.checked);

function showPicks() {
  const count = picking.querySelectorAll(":checked").length;
  picking.querySelector(".primary").disabled = !count;
  document.getElementById("picked").textContent = count ? `${count} picked` : "Tick some exercises.";
  for (const button of picking.querySelectorAll("[data-pick]")) {
    button.textContent = allPicked(button) ? "Pick none" : "Pick all";
  }
}

if (picking) {
  picking.addEventListener("change", showPicks);
  addEventListener("pageshow", showPicks);
  onClick("[data-pick]", (button) => {
    const wanted = !allPicked(button);
    for (const tick of ticksOf(button)) tick.checked = wanted;
    showPicks();
  });
}
