// The trip page's live updates come from the server (bookings/web/live.py). This keeps the
// focus, the scroll position and the message box right while they arrive.

const trip = document.getElementById("trip");
const log = document.getElementById("log");
const panels = document.getElementById("panels");
const offline = document.getElementById("offline");
const actionError = document.getElementById("action-error");

let focused = null;

// A page backs off: it waits for a fifth of the time since its last news, and at most this long.
// So a busy trip is asked about at its full pace for a second, and every 3 s after 15 s.
const LONGEST_BACKOFF_MS = 2900;
let lastNews = performance.now();
let lastPoll = -Infinity;

function isPollDue() {
  const now = performance.now();
  const backoff = Math.min((lastPoll - lastNews) / 5, LONGEST_BACKOFF_MS);
  if (document.hidden || now - lastPoll < backoff) return false;
  lastPoll = now;
  return true;
}

trip.addEventListener("htmx:beforeRequest", (event) => {
  const { elt, xhr } = event.detail;
  if (elt.id === "poll" && !isPollDue()) return event.preventDefault();
  if (elt.matches(".composer")) holdDraft(elt.elements.text, xhr);
});

// The box empties at once, so that the next message can be typed. A refused one is put back.
function holdDraft(box, xhr) {
  const draft = box.value;
  box.value = "";
  xhr.addEventListener("loadend", () => {
    if (xhr.status !== 200) box.value = [draft, box.value].filter(Boolean).join("\n");
  });
}

trip.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, pathInfo, isError } = event.detail;
  offline.hidden = !isError;
  // Only the sign-in page is ever redirected to: the session has ended.
  if (new URL(xhr.responseURL).pathname !== pathInfo.requestPath.split("?")[0]) return location.reload();
  if (event.detail.shouldSwap) lastNews = performance.now();
  const renewed = xhr.getResponseHeader("Poll-Token");
  if (renewed) document.getElementById("poll-token").value = renewed;
  const element = document.activeElement;
  focused = { element, inPanels: panels.contains(element) };
  const acted = event.detail.requestConfig.verb === "post";
  // The element that asked may be swapped away, and its later events would not reach the page.
  queueMicrotask(() => settle(acted));
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  trip.addEventListener(failure, () => (offline.hidden = false));
}

function settle(acted) {
  addUp();
  if (acted && actionError.children.length) return reveal(actionError);
  if (focused.element.isConnected) return;
  const asking = acted && panels.querySelector("[autofocus]");
  if (asking) return reveal(asking);
  if (!focused.inPanels) {
    if (document.activeElement === document.body) log.focus({ preventScroll: true });
  } else if (acted) {
    reveal(panels.querySelector("h2") ?? log);
  } else if (document.activeElement === document.body) {
    (panels.querySelector("h2") ?? log).focus({ preventScroll: true });
  }
}

function reveal(element) {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "nearest" });
}

// Only a guide while choosing. The quote's total is the server's.
function addUp() {
  const sum = document.getElementById("sum");
  if (!sum) return;
  const prices = [...sum.form.querySelectorAll("[data-amount]:checked")].map((input) => input.dataset);
  const forOne = prices.reduce((soFar, price) => soFar + Number(price.amount), 0);
  const forAll = (amount, currency) =>
    (amount * sum.dataset.people).toLocaleString(document.documentElement.dataset.locale, { style: "currency", currency });
  const text = prices.length ? forAll(forOne, prices[0].currency) : "";
  if (sum.value !== text) sum.value = text;

  const fees = prices.flatMap((price) => price.due?.match(/\S+/g) ?? []).map((fee) => forAll(...fee.split(":")));
  const due = document.getElementById("sum-due");
  const note = fees.length ? `${due.dataset.wording.replace("{fees}", () => fees.join(" + "))} ` : "";
  if (due.textContent !== note) due.textContent = note;
}

trip.addEventListener("change", addUp);
addEventListener("pageshow", addUp);

// The log is laid out from its end, so zero is the latest message.
new MutationObserver(() => (log.scrollTop = 0)).observe(document.getElementById("messages"), {
  childList: true,
});
