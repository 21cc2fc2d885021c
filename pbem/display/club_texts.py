"""The club's own texts as HTML, the links to them, and who sees a player's name."""

import re
from functools import lru_cache
from urllib.parse import quote

from markdown_it import MarkdownIt
from markupsafe import Markup

from pbem.club import LONGEST_LINK, Club, Visibility
from pbem.language import _

_WEB_ADDRESS = re.compile(r"https?://\S+")
_MAIL_ADDRESS = re.compile(r"(?:mailto:)?([\w.+'-]+@[\w.-]+)")


@lru_cache(maxsize=8)
def from_markdown(text: str) -> Markup:
    """Return the text as HTML, below a page's own heading. Any HTML in it stays text."""
    # An imprint is an address, so line breaks are kept. Pages load no picture from elsewhere.
    parser = MarkdownIt("js-default", {"breaks": True}).disable("image")
    tokens = parser.parse(text)
    for token in (token for token in tokens if token.type.startswith("heading_")):
        token.tag = f"h{min(max(int(token.tag[1]), 2), 6)}"
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def text_titles() -> dict[str, str]:
    return {"imprint": _("Imprint"), "privacy": _("Privacy"), "contact": _("Contact")}


def footer_links(club: Club, root: str, query: str = "") -> list[tuple[str, str]]:
    """Return the label and the address of each of the club's texts that is set."""
    urls = {
        "imprint": club.has_imprint and f"{root}/imprint{query}",
        "privacy": club.has_privacy and f"{root}/privacy{query}",
        "contact": club.contact and (_as_link(club.contact) or f"{root}/contact{query}"),
    }
    return [(title, url) for key, title in text_titles().items() if (url := urls[key])]


def who_sees(club: Club, in_league: bool) -> str:
    """Return what an invitation says about the player's name and results."""
    if club.visibility is Visibility.MEMBERS:
        who = _("Only those who can sign in to this site see your name and your results.")
    elif not in_league:
        who = _("The other players see your name and the result, as does anyone they show it to.")
    elif club.visibility is Visibility.PUBLIC:
        who = _("Anyone on the web can see your name and your results.")
    else:
        who = _(
            "Those who can sign in to this site see your name and your results, "
            "as does anyone who is given the link."
        )
    return who + " " + _("We show no other player your address.")


def _as_link(contact: str) -> str | None:
    if len(contact) > LONGEST_LINK:
        return None
    if address := _MAIL_ADDRESS.fullmatch(contact):
        return f"mailto:{quote(address[1], safe='@+')}"
    return contact if _WEB_ADDRESS.fullmatch(contact) else None
