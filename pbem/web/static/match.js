// Every board works without this script, by plain links and forms. It only spares the reloads.
"use strict";

let shown = location.pathname + location.search;

// Follows a tap without leaving the page, so the zoom is kept.
async function swapIn(link) {
  const address = link.getAttribute("href");
  const answer = await fetch(address).catch(() => null);
  if (!answer?.ok) return location.assign(address);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  const { scrollLeft, scrollTop } = document.querySelector(".board");
  const zoomed = document.querySelector("#zoom")?.checked;
  const label = link.getAttribute("aria-label");
  document.body.replaceWith(fresh.body);
  history.pushState(null, "", address);
  shown = location.pathname + location.search;
  if (zoomed && document.querySelector("#zoom")) document.querySelector("#zoom").checked = true;
  document.querySelector(".board")?.scrollTo(scrollLeft, scrollTop);
  if (label) return document.querySelector(`.leaf [aria-label="${label}"]`)?.focus();
  scrollTo(0, 0);
  document.querySelector("#focus")?.focus({ preventScroll: true });
  showFocus();
}

// Only the board scrolls, and not the page.
function showFocus() {
  const board = document.querySelector(".board");
  const frame = board.getBoundingClientRect();
  const box = (document.querySelector("#focus") ?? board.firstElementChild).getBoundingClientRect();
  const across = box.left < frame.left || box.right > frame.right;
  const down = box.top < frame.top || box.bottom > frame.bottom;
  board.scrollBy(
    across ? (box.left + box.right - frame.left - frame.right) / 2 : 0,
    down ? (box.top + box.bottom - frame.top - frame.bottom) / 2 : 0,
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

document.addEventListener("click", (event) => {
  const link = event.target.closest(".board a, .leaf a, .panel a, a.brief");
  if (!link || link.getAttribute("href").startsWith("#")) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  swapIn(link);
});

document.addEventListener("change", (event) => {
  if (event.target.id === "zoom") showFocus();
  if (event.target.form?.dataset.share) countShares(event.target.form);
});

addEventListener("popstate", () => {
  if (shown !== location.pathname + location.search) location.reload();
});

if (document.querySelector("#focus")) showFocus();
