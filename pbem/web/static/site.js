// Every page works without this script. It only saves some effort.
"use strict";

function offerTimeZone() {
  const select = document.querySelector("select[name=zone]");
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!select || select.value === zone || ![...select.options].some((o) => o.value === zone)) return;
  if ("fromBrowser" in select.dataset) {
    select.value = zone;
    return;
  }
  const offer = document.querySelector("[data-zone-offer]");
  offer.querySelector("span").textContent = zone.replaceAll("_", " ");
  offer.hidden = false;
  offer.querySelector("button").addEventListener("click", () => {
    select.value = zone;
    offer.hidden = true;
    select.focus();
  });
}

function fitLetter() {
  const frame = document.querySelector("iframe.letter");
  if (!frame) return;
  const fit = () => (frame.style.height = `${frame.contentDocument.body.scrollHeight}px`);
  addEventListener("load", fit);
  addEventListener("resize", fit);
}

offerTimeZone();
fitLetter();
