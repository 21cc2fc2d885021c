// Every board works without this script, by plain links and forms. It only spares the reloads.
"use strict";

const POLL_FOR = 15 * 60_000;
const LONGEST_TAP = 1000;
const MOST_ARRIVALS = 80;
const TAPS = ".board a, .leaf a, .panel a:not(.leaves), .panel button, a.brief, .hint, .moved-on, .lesson .banner a";
const OTHER_PAGES = "a:not([href^='#'])";
const TEXT_FIELDS = "input[type=text], textarea";

let shown = location.pathname + location.search;
let isLoading = false;
let pollTimer, pollSince, early;

async function fetchPage(address, signal) {
  const text = await fetch(address, { signal }).then((answer) => answer.ok && answer.text()).catch(() => null);
  return text && new DOMParser().parseFromString(text, "text/html");
}

// Shows a page in place of this one, and keeps what was typed or opened, and the board's zoom and position.
function swapIn(page, address, remember) {
  const { scrollLeft, scrollTop } = document.querySelector(".board");
  const zoomed = document.querySelector("#zoom")?.checked;
  markArrivals(page);
  carryOver(page);
  page.querySelector(".opened")?.classList.remove("opened");
  document.body.replaceWith(page.body);
  document.title = page.title;
  history[remember](null, "", address);
  shown = location.pathname + location.search;
  if (zoomed && document.querySelector("#zoom")) document.querySelector("#zoom").checked = true;
  document.querySelector(".board")?.scrollTo(scrollLeft, scrollTop);
  startPolling();
}

function carryOver(page) {
  const opened = [...document.querySelectorAll("details[open] > summary")].map((one) => one.textContent);
  for (const summary of page.querySelectorAll("summary")) {
    if (opened.includes(summary.textContent)) summary.parentElement.open = true;
  }
  for (const field of typedFields()) {
    const twin = [...page.querySelectorAll(TEXT_FIELDS)].find((one) => one.name === field.name);
    if (twin) twin.value = field.value;
  }
}

function typedFields() {
  return [...document.querySelectorAll(TEXT_FIELDS)].filter((field) => field.value !== field.defaultValue);
}

// Shapes that are new on the board drop in, unless nearly all are.
function markArrivals(page) {
  for (const [number, art] of page.querySelectorAll(".board svg > g").entries()) {
    const before = document.querySelectorAll(".board svg > g")[number]?.children ?? [];
    const known = new Set([...before].map((shape) => shape.outerHTML.replace(' class="arrives"', "")));
    const arrivals = [...art.children].filter((shape) => !known.has(shape.outerHTML));
    if (arrivals.length <= MOST_ARRIVALS) arrivals.forEach((shape) => shape.classList.add("arrives"));
  }
}

async function followTap(link) {
  const address = link.getAttribute("href");
  const label = link.closest(".leaf") && link.getAttribute("aria-label");
  link.classList.add("tapped");
  isLoading = true;
  const isOnItsWay = early?.link === link && performance.now() - early.at < LONGEST_TAP;
  const page = await (isOnItsWay ? early.page : fetchPage(address));
  isLoading = false;
  if (!page) return location.assign(address);
  swapIn(page, address, label ? "replaceState" : "pushState");
  if (label) return document.querySelector(`.leaf [aria-label="${label}"]`)?.focus({ preventScroll: true });
  scrollTo(0, 0);
  document.querySelector("#focus")?.focus({ preventScroll: true });
  showFocus();
}

// A waiting page asks whether the match has moved on: often at first, as a bot may be thinking.
function startPolling() {
  pollSince = Date.now();
  pollLater();
}

function pollLater() {
  clearTimeout(pollTimer);
  const reload = document.querySelector(".reload");
  if (!reload) return;
  const waited = Date.now() - pollSince;
  reload.hidden = waited < POLL_FOR;
  if (reload.hidden && !document.hidden) pollTimer = setTimeout(poll, Math.min(2000 + waited / 4, 20_000), reload);
}

async function poll(reload) {
  const answer = await fetch(reload.dataset.poll).catch(() => null);
  const hasMovedOn = answer?.ok && (await answer.text()) !== reload.dataset.progress;
  const page = hasMovedOn && (await fetchPage(reload.href));
  if (!reload.isConnected) return;
  if (!page || isLoading) return pollLater();
  if (typedFields().length || document.activeElement.matches(TEXT_FIELDS)) return offerReload(reload);
  swapIn(page, reload.href, "replaceState");
  showFocus();
}

function offerReload(reload) {
  reload.textContent = reload.dataset.movedOn;
  reload.className = "moved-on";
  reload.hidden = false;
}

// Only the board scrolls, and not the page.
function showFocus() {
  const board = document.querySelector(".board");
  if (!board) return;
  const frame = board.getBoundingClientRect();
  const box = (document.querySelector("#focus") ?? board.firstElementChild).getBoundingClientRect();
  const across = box.left < frame.left || box.right > frame.right;
  const down = box.top < frame.top || box.bottom > frame.bottom;
  board.scrollBy(
    across ? (box.left + box.right - frame.left - frame.right) / 2 : 0,
    down ? Math.min((box.top + box.bottom - frame.top - frame.bottom) / 2, box.top - frame.top) : 0,
  );
}

function countShares(form) {
  const selects = [...form.querySelectorAll("select")];
  const left = selects.reduce((rest, s) => rest - s.selectedIndex, Number(form.dataset.share));
  const status = form.querySelector("[role=status]");
  status.hidden = false;
  status.querySelector("b").textContent = left;
  form.querySelector("button").disabled = left < 0;
}

function tappedBy(event) {
  return event.button || event.ctrlKey || event.metaKey || event.shiftKey ? null : event.target.closest(TAPS);
}

// A finger rests for about a tenth of a second, in which its page can be on the way. A link changes nothing.
document.addEventListener("pointerdown", (event) => {
  const link = tappedBy(event);
  if (isLoading || !link?.matches(OTHER_PAGES)) return;
  const control = new AbortController();
  early = { link, control, at: performance.now(), page: fetchPage(link.getAttribute("href"), control.signal) };
});

// The finger has begun to scroll.
document.addEventListener("pointercancel", () => {
  if (!isLoading) early?.control.abort();
  early = null;
});

document.addEventListener("click", (event) => {
  const tapped = tappedBy(event);
  if (!tapped) return;
  if (isLoading) return event.preventDefault();
  if (!tapped.matches(OTHER_PAGES)) return;
  event.preventDefault();
  followTap(tapped);
});

document.addEventListener("submit", (event) => event.submitter?.classList.add("tapped"));

document.addEventListener("visibilitychange", pollLater);

document.addEventListener("change", (event) => {
  if (event.target.id === "zoom") showFocus();
  if (event.target.form?.dataset.share) countShares(event.target.form);
});

addEventListener("popstate", () => {
  if (shown !== location.pathname + location.search) location.reload();
});

if (document.querySelector("#focus")) showFocus();
startPolling();
