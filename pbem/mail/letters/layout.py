"""A letter as plain text, and as HTML."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from jinja2 import Environment, StrictUndefined, select_autoescape

from pbem.display.templating import configure_templates, template_loader
from pbem.drawing.seats import look
from pbem.drawing.text import wrapped
from pbem.language import number_text
from pbem.mail.letters.letter import Letter, Link
from pbem.replies.quotes import MARK

_LABEL_WIDTHS = {3: 98, 2: 156}
"""The room for a label on a phone, in pixels, by the number of buttons side by side."""
_LABEL_SIZE = 16.5
"""In the pictures' font, this is as wide as a button's label in a mail program's."""


def as_text(letter: Letter, takes_replies: bool) -> str:
    return (
        _templates()
        .get_template("mail/letter.txt")
        .render(letter=letter, takes_replies=takes_replies)
    )


def as_html(
    letter: Letter, takes_replies: bool = False, content_ids: Mapping[bytes, str] | None = None
) -> str:
    template = _templates().get_template("mail/letter.html")
    return template.render(
        letter=letter, takes_replies=takes_replies, cids=content_ids or defaultdict(str)
    )


def in_rows(links: Sequence[Link]) -> list[list[Link]]:
    """Return the links with as many side by side as leaves each label on two lines at most."""
    if not links:
        return []
    fitting = (
        count
        for count, width in _LABEL_WIDTHS.items()
        if all(len(wrapped(link.label, width, _LABEL_SIZE)) <= 2 for link in links[:count])
    )
    count = next(fitting, 1)
    return [list(links[:count]), *in_rows(links[count:])]


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=template_loader(), autoescape=select_autoescape(), undefined=StrictUndefined
    )
    configure_templates(environment)
    environment.globals.update(mark=MARK, look=look)
    environment.filters["number"] = number_text
    return environment
