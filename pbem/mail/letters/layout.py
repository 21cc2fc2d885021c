"""A letter as plain text, and as HTML."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from jinja2 import Environment, StrictUndefined, select_autoescape

from pbem.display.templating import configure_templates, template_loader
from pbem.mail.letters.letter import Letter
from pbem.replies.quotes import MARK


def as_text(letter: Letter, takes_replies: bool = False) -> str:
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


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=template_loader(), autoescape=select_autoescape(), undefined=StrictUndefined
    )
    configure_templates(environment)
    environment.globals["mark"] = MARK
    return environment
