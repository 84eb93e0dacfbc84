// Sends the forms, and shows that an answer is on its way.
const LONGEST_URL = 30_000;

// Over plain HTTP, a browser does not say that a POST is from the server's own page, and a proxy
// may hide the server's name. The server then compares the request's origin with this cookie.
if (!isSecureContext) document.cookie = `mathgrep-origin=${location.origin}; SameSite=Strict`;

const status = document.getElementById("status");
const results = document.getElementById("results");

for (const form of document.querySelectorAll("form[data-busy]")) {
  form.addEventListener("submit", () => {
    const length = new URLSearchParams(new FormData(form)).toString().length;
    form.method = length > LONGEST_URL ? "post" : "get";
    status.textContent = form.dataset.busy;
    results.ariaBusy = "true";
  });
}

const search = document.querySelector(".search-page [role=search]");
if (search) {
  // Options that are at their defaults stay out of the URL.
  search.addEventListener("formdata", ({ formData }) => {
    for (const [name, usual] of Object.entries({ match: "similar", by: "", min: "" })) {
      if (formData.get(name) === usual) formData.delete(name);
    }
  });
  // An option changed by pointer searches at once. One changed by keyboard waits for Enter,
  // since arrow keys pass through other values on the way.
  let byPointer = false;
  const options = search.querySelector(".options");
  options.addEventListener("pointerdown", () => (byPointer = true));
  options.addEventListener("change", () => byPointer && search.q.value && search.requestSubmit());
  options.addEventListener("keydown", (event) => {
    byPointer = false;
    if (event.key === "Enter" && event.target.matches("select")) search.requestSubmit();
  });
}

// The Back button restores a page as it was left, busy and showing the next query, so reset it.
addEventListener("pageshow", () => {
  status.textContent = "";
  results.ariaBusy = "false";
  if (search?.q.defaultValue) search.reset();
});
