// Sends the forms, and shows that an answer is on its way.
const LONGEST_URL = 30_000;
const status = document.getElementById("status");
const results = document.getElementById("results");

for (const form of document.forms) {
  form.addEventListener("submit", () => {
    const length = new URLSearchParams(new FormData(form)).toString().length;
    form.method = length > LONGEST_URL ? "post" : "get";
    status.textContent = form.dataset.busy;
    results.ariaBusy = "true";
  });
}

const search = document.querySelector("[role=search]");
if (search) {
  // Options that are at their defaults stay out of the URL.
  search.addEventListener("formdata", ({ formData }) => {
    for (const [name, usual] of Object.entries({ match: "similar", by: "", min: "0" })) {
      if (formData.get(name) === usual) formData.delete(name);
    }
  });
  search.min.addEventListener("input", showLeast);
  // With a pointer, a changed option searches at once. Arrow keys pass through options on their way.
  let byPointer = false;
  const options = search.querySelector(".options");
  options.addEventListener("pointerdown", () => (byPointer = true));
  options.addEventListener("change", () => byPointer && search.q.value && search.requestSubmit());
  options.addEventListener("keydown", (event) => {
    byPointer = false;
    if (event.key === "Enter") search.requestSubmit();
  });
}

function showLeast() {
  document.getElementById("least").textContent = search.min.value;
}

// Back restores a page as it was left: busy, and with the next query in its box.
addEventListener("pageshow", () => {
  status.textContent = "";
  results.ariaBusy = "false";
  if (!search) return;
  if (search.q.defaultValue) search.reset();
  showLeast();
});
