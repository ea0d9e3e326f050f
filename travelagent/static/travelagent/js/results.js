// Sorting and filtering happen on the server (bookings/web/presenters/results.py). This sends
// each change, and keeps the focus and the ticked option while the rows are replaced.

const options = document.getElementById("options");
const ticked = new Map();
const knownPanels = new WeakSet(options.querySelectorAll(".results"));

options.addEventListener("change", ({ target }) => {
  if (target.closest(".filters")) target.form.requestSubmit();
  else if (target.closest(".results")) ticked.set(target.name, target.value);
});

// From here on the server knows the choice.
options.addEventListener("submit", ({ target }) => target.method === "post" && ticked.clear());

options.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  const source = detail.requestConfig.elt;
  if (!target.closest(".results") || !source.matches("a")) return;
  if (source.dataset.more) {
    const firstNewRow = target.querySelectorAll("[id^='row-']")[source.dataset.more];
    firstNewRow?.querySelector("a, input")?.focus();
  } else {
    (target.querySelector("[aria-current]") ?? target.querySelector("select")).focus();
    target.parentElement.closest("fieldset").scrollIntoView({ block: "start" });
  }
});

// A message can bring new results. What was ticked is ticked again, if it is among them.
new MutationObserver(() => {
  for (const panel of options.querySelectorAll(".results")) {
    const { kind, url } = panel.dataset;
    if (!knownPanels.has(panel) && ticked.has(kind) && !panel.querySelector("[type=radio]:checked")) {
      htmx.ajax("GET", url, { source: panel, values: { kind, [kind]: ticked.get(kind) } });
    }
    knownPanels.add(panel);
  }
}).observe(options, { childList: true });

function closeFilter(unless) {
  const open = options.querySelector(".filter[open]");
  if (!open || open.contains(unless)) return;
  if (!unless) open.querySelector("summary").focus();
  open.open = false;
}

addEventListener("click", (event) => closeFilter(event.target));
addEventListener("focusin", (event) => event.target.tabIndex >= 0 && closeFilter(event.target));
addEventListener("keydown", (event) => event.key === "Escape" && closeFilter(null));
