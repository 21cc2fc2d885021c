"""HTML mail as plain lines, with `>` before those that are quoted."""

import re
from contextlib import suppress
from html.parser import HTMLParser

from pbem.text.raw_mail import LONGEST_TEXT

_LONGEST_LINE = 5000
_BLOCKS = {"p", "div", "br", "li", "tr", "td", "h1", "h2", "h3", "pre", "blockquote", "hr", "table"}
_UNSEEN = {"style", "script", "title", "s", "strike", "del"}
_QUOTE = re.compile(r"(?i)quote|cite-prefix|OLK_SRC_BODY|originalcontent|replied|ReplySection")
_REST_IS_QUOTED = re.compile(
    r"(?i)divRplyFwdMsg|appendonsend|stopSpelling|zwchr|mail-editor-reference"
)


def html_lines(html: str) -> list[str]:
    reader = _Reader()
    # Python's parser raises on some broken declarations, and on an entity of thousands of digits.
    with suppress(AssertionError, ValueError):
        # `close` would try an unfinished tag again from each `<` in it, which is quadratic.
        # A browser drops that tag too, and the line break makes the parser give up its last text.
        reader.feed(re.sub(r"data:[\w/+;=,-]{200,}", "", html)[:LONGEST_TEXT] + "\n")
    return [line.strip() for line in reader.lines]


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [""]
        self._open: list[tuple[str, bool]] = []
        """The enclosing tags, and whether each is in a quote."""
        self._cut = False

    @property
    def _quoted(self) -> bool:
        return self._cut or bool(self._open and self._open[-1][1])

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        marks = " ".join(value or "" for name, value in attrs if name in ("id", "class", "name"))
        self._cut |= bool(_REST_IS_QUOTED.search(marks))
        # Gmail's box holds a blockquote, and also whatever is typed below that.
        quotes = tag == "blockquote" or bool(_QUOTE.search(marks) and "gmail_quote" not in marks)
        if tag == "br" or ((tag in _BLOCKS or quotes) and self.lines[-1].strip()):
            self.lines.append("")
        if tag in _UNSEEN | {"div", "blockquote", "pre"} or (
            quotes and tag not in ("br", "hr", "img")
        ):
            self._open.append((tag, quotes or self._quoted))

    def handle_endtag(self, tag: str) -> None:
        if self._open and self._open[-1][0] == tag:
            self._open.pop()
        if tag in _BLOCKS and self.lines[-1].strip():
            self.lines += ["", ""] if tag == "p" else [""]

    def handle_data(self, data: str) -> None:
        inside = self._open[-1][0] if self._open else ""
        if inside in _UNSEEN:
            return
        for number, piece in enumerate(data.split("\n") if inside == "pre" else [data]):
            if number:
                self.lines.append("")
            if self._quoted and piece.strip() and not self.lines[-1].strip():
                self.lines[-1] = "> "
            if len(self.lines[-1]) < _LONGEST_LINE:
                self.lines[-1] += re.sub(r"\s+", " ", piece)
