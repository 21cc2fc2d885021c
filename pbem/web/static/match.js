// Every board works without this script, by plain links and forms. It only makes them smoother.
"use strict";

// Follows a tap without leaving the page, so the zoom and the place on the board are kept.
async function swapIn(link) {
  const address = link.getAttribute("href");
  const answer = await fetch(address).catch(() => null);
  if (!answer?.ok) return location.assign(address);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  const board = document.querySelector(".board");
  const { scrollLeft, scrollTop } = board;
  const top = board.getBoundingClientRect().top;
  const zoomed = document.querySelector("#zoom")?.checked;
  const label = link.getAttribute("aria-label");
  document.querySelector("main").replaceWith(fresh.querySelector("main"));
  history.replaceState(null, "", address);
  if (zoomed) document.querySelector("#zoom").checked = true;
  const next = document.querySelector(".board");
  next.scrollTo(scrollLeft, scrollTop);
  if (!label) scrollBy(0, next.getBoundingClientRect().top - top);
  const focus = label
    ? document.querySelector(`.leaf [aria-label="${label}"]`)
    : document.querySelector(".pending button, .pending a");
  focus?.focus({ preventScroll: true });
}

function countShares(form) {
  const placed = [...form.querySelectorAll("select")].map((s) => Number(s.selectedOptions[0].text));
  const left = placed.reduce((rest, count) => rest - count, Number(form.dataset.share));
  form.querySelector("[role=status]").hidden = false;
  form.querySelector("[role=status] b").textContent = left;
  form.querySelector("button").disabled = left < 0;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".board a, .leaf a, .pending a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  swapIn(link);
});

document.addEventListener("change", (event) => {
  const form = event.target.closest("form[data-share]");
  if (form) countShares(form);
});

document.querySelectorAll("form[data-share]").forEach(countShares);
