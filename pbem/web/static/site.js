// Every page works without this script. It only saves some effort.
"use strict";

function offerTimeZone() {
  const select = document.querySelector("select[name=zone]");
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const own = [...(select?.options ?? [])].find((o) => (o.dataset.names ?? o.value).split(" ").includes(zone));
  if (own && "fromBrowser" in select.dataset) own.selected = true;
  const offer = document.querySelector("[data-zone-offer]");
  if (!own || own.selected || !offer) return;
  offer.querySelector("span").textContent = own.text;
  offer.hidden = false;
  offer.querySelector("button").addEventListener("click", () => {
    own.selected = true;
    offer.hidden = true;
    select.focus();
  });
}

function nameTimeZone() {
  const name = document.querySelector("[data-zone-name]");
  if (!name) return;
  const select = name.closest("details").querySelector("select[name=zone]");
  const show = () => (name.textContent = select.selectedOptions[0].text);
  select.addEventListener("change", show);
  show();
}

function fitLetter() {
  const frame = document.querySelector("iframe.letter");
  if (!frame) return;
  const fit = () => (frame.style.height = `${frame.contentDocument.body.scrollHeight}px`);
  addEventListener("load", fit);
  addEventListener("resize", fit);
}

offerTimeZone();
nameTimeZone();
fitLetter();
