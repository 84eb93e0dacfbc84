// Handles the buttons that copy a formula.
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
