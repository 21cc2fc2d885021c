"""The club's own texts as HTML, the links to them, and who sees a player's name."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from pbem.club import LONGEST_LINK, Club, Visibility
from pbem.language import _

_WEB_ADDRESS = re.compile(r"https?://\S+")
_MAIL_ADDRESS = re.compile(r"(?:mailto:)?([\w.+'-]+@[\w.-]+)")
_STAR_IN_A_WORD = re.compile(r"(?<=[^\W_])\*(?=[^\W_])")
_BLOCK_ENDS = ("paragraph_close", "bullet_list_close", "ordered_list_close", "table_close")


class ClubText(NamedTuple):
    """A text as HTML, in two parts, so that a page can begin with the first."""

    opening: Markup
    """Up to the end of its first paragraph, list or table."""
    rest: Markup


@lru_cache(maxsize=8)
def from_markdown(text: str) -> ClubText:
    """Return the text as HTML, below a page's own heading. Any HTML in it stays text."""
    # An imprint is an address, so line breaks are kept. Pages load no picture from elsewhere.
    parser = MarkdownIt("js-default", {"breaks": True}).disable("image")
    parser.inline.ruler.before("emphasis", "star_in_a_word", _keep_star_in_a_word)
    tokens, anchors = parser.parse(text), Counter[str]()
    for token, following in pairwise(tokens):
        if token.type.startswith("heading_"):
            token.tag = f"h{min(max(int(token.tag[1]), 2), 6)}"
        if token.type == "heading_open":
            token.attrSet("id", _anchor(following, anchors))
        if token.type == "table_open":
            token.attrSet("tabindex", "0")  # It may have to scroll sideways.
    ends = (n for n, one in enumerate(tokens, 1) if not one.level and one.type in _BLOCK_ENDS)
    cut = next(ends, len(tokens))
    parts = tokens[:cut], tokens[cut:]
    return ClubText(*(Markup(parser.renderer.render(one, parser.options, {})) for one in parts))


def _keep_star_in_a_word(state: StateInline, silent: bool) -> bool:
    """German writes "Spieler*innen", where Markdown would begin an emphasis."""
    if not _STAR_IN_A_WORD.match(state.src, state.pos):
        return False
    state.pending += "" if silent else "*"
    state.pos += 1
    return True


def _anchor(heading: Token, used: Counter[str]) -> str:
    """Return a heading's anchor as most Markdown has it: `your-data`, and then `your-data-1`."""
    words = "".join(part.content for part in heading.children or ())
    anchor = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
    used[anchor] += 1
    return anchor if used[anchor] == 1 else f"{anchor}-{used[anchor] - 1}"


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
