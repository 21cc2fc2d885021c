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
  const selects = [...form.querySelectorAll("select")];
  const left = selects.reduce((rest, s) => rest - s.selectedIndex, Number(form.dataset.share));
  const status = form.querySelector("[role=status]");
  status.hidden = false;
  status.querySelector("b").textContent = left;
  status.querySelector("small").textContent = selects
    .filter((select) => select.selectedIndex)
    .map((select) => `${select.parentNode.firstChild.textContent.trim()} +${select.selectedIndex}`)
    .join(", ");
  form.querySelector("button").disabled = left < 0;
}

// While pieces are being shared out, a tap on the board adds one to the form.
function addShare(link) {
  const pick = new URL(link.getAttribute("href"), location).searchParams.get("pick");
  const select = [...document.querySelectorAll(".share select")].find((s) => s.dataset.choice === pick);
  if (!select) return false;
  select.selectedIndex = (select.selectedIndex + 1) % select.length;
  select.form.querySelector(".tally").classList.add("afloat");
  countShares(select.form);
  return true;
}

function centreBoard() {
  const board = document.querySelector(".board");
  board.scrollTo((board.scrollWidth - board.clientWidth) / 2, (board.scrollHeight - board.clientHeight) / 2);
}

// A move loads a new page, which opens zoomed as the last one was.
function keepZoom() {
  const key = `zoom:${document.title}`;
  const kept = JSON.parse(sessionStorage.getItem(key));
  if (kept && document.querySelector("#zoom")) {
    document.querySelector("#zoom").checked = true;
    document.querySelector(".board").scrollTo(...kept);
  }
  addEventListener("pagehide", () => {
    const board = document.querySelector("#zoom:checked") && document.querySelector(".board");
    if (board) sessionStorage.setItem(key, JSON.stringify([board.scrollLeft, board.scrollTop]));
    else sessionStorage.removeItem(key);
  });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".board a, .leaf a, .pending a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!addShare(link)) swapIn(link);
});

document.addEventListener("change", (event) => {
  if (event.target.id === "zoom") centreBoard();
  if (event.target.form?.dataset.share) countShares(event.target.form);
});

document.querySelectorAll("form[data-share]").forEach(countShares);
keepZoom();
