"""Every kind of page, and most mails, in Chromium. In German, whose words are the longer."""

import re
from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from flask import template_rendered

from tests.support.chromium import show, with_pictures
from tests.support.commands import ROOT
from tests.support.labels import PLACEHOLDER, translations
from tests.support.mail import Received
from tests.support.tour import tour

LIKE_ANOTHER = re.compile(
    r"-(early|late|moved|tap-1)|(baron|conquest)-(lesson|waiting|plan|spectator|history|story|move|result|turn-mail)"
    r"|^(first|reveal|timeout|sign-in|league-season|league-invitation)-mail"
)
# The dark changes nothing but the colours.
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
SERIOUS_FAULTS = """async options => {
  const found = await axe.run({...options, iframes: false, resultTypes: ["violations"]});
  return found.violations
    .filter(fault => ["serious", "critical"].includes(fault.impact))
    .map(fault => `${fault.id}: ${fault.nodes[0].html}`);
}"""


def test_no_serious_fault_no_sideways_scrolling_and_no_english(tmp_path, smtp, chromium):
    page, faults, rendered = chromium.new_page(viewport={"width": 320, "height": 640}), [], set()
    english = english_phrases()
    with template_rendered.connected_to(lambda _app, template, **_: rendered.add(template.name)):
        for name, sight in tour(tmp_path, smtp, "de"):
            markup = " ".join(str(sight.soup).split())
            faults += [(name, "English", phrase) for phrase in english if phrase in markup]
            if not LIKE_ANOTHER.search(name):
                show_in_place(page, sight)
                faults += [(name, *fault) for fault in faults_of(page)]
    page.close()
    assert faults == []
    # Each game's page extends the first. The second only says "wait", and reloads itself.
    assert kinds_of_page() - rendered == {"pages/rules.html", "pages/mailbox_waiting.html"}


def show_in_place(page, sight):
    """Keeps the window, and so axe, which takes longer to load than to run."""
    if isinstance(sight, Received):
        return page.set_content(with_pictures(sight))
    if urlsplit(page.url).netloc != urlsplit(sight.url).netloc:
        return show(page, sight)
    page.set_content(sight.response.text)
    return page.evaluate("document.fonts.ready")


def faults_of(page):
    if (width := page.evaluate("document.documentElement.scrollWidth")) > 320:
        yield "too wide", width
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    for scheme, rules in RULES.items():
        page.emulate_media(color_scheme=scheme)
        yield from ((scheme, fault) for fault in page.evaluate(SERIOUS_FAULTS, rules))


def english_phrases():
    translated = (m for m in translations("de") if not m.pluralizable and m.id != m.string)
    parts = (part.strip() for m in translated for part in PLACEHOLDER.split(m.id))
    return {part for part in parts if len(part.split()) >= 3}


def kinds_of_page():
    pages = (p for p in ROOT.glob("templates/pages/**/*.html") if "extends" in p.read_text())
    return {path.relative_to(ROOT / "templates").as_posix() for path in pages}
