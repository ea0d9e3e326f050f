// Seat maps are radio buttons, and work without this. It keeps their sum and captions current, and
// makes the up and down keys move by rows.

function addUpExtras() {
  const sum = document.getElementById("extras-sum");
  if (!sum) return;
  const chosen = [...sum.form.querySelectorAll("[data-extra]:checked")];
  const total = chosen.reduce((soFar, input) => soFar + Number(input.dataset.extra), 0);
  const style = { style: "currency", currency: sum.dataset.currency };
  const text = total.toLocaleString(document.documentElement.dataset.locale, style);
  if (sum.value !== text) sum.value = text;
}

document.addEventListener("change", ({ target }) => {
  addUpExtras();
  const map = target.closest(".seat-map");
  if (!map) return;
  map.querySelector("[data-chosen-seat]").textContent = target.dataset.seat;
  map.querySelector("[data-seat-note]").textContent = target.dataset.note ?? "";
});

document.addEventListener("keydown", (event) => {
  const row = event.target.closest(".seat-row");
  if (!row || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
  const rows = [...row.parentElement.querySelectorAll(".seat-row:has(input)")];
  const next = rows[rows.indexOf(row) + (event.key === "ArrowDown" ? 1 : -1)];
  const left = (input) => input.getBoundingClientRect().left;
  const offset = (input) => Math.abs(left(input) - left(event.target));
  const seats = [...(next?.querySelectorAll("input") ?? [])].sort((a, b) => offset(a) - offset(b));
  // Beyond the first and the last row lies the choice of no seat.
  const seat = seats[0] ?? row.closest("fieldset").querySelector("input");
  event.preventDefault();
  seat.focus();
  seat.click();
});

new MutationObserver(addUpExtras).observe(document.getElementById("stage"), { childList: true });
addEventListener("pageshow", addUpExtras);
