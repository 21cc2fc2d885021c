"""No secret link in what players have written for each other"""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_TEXTS = {"chat_message": "text", "ruling": "reason", "ruled_result": "reason"}

# The rest is a copy of the rule in `pbem.text.own_links`, which may change while this may not.
_BODY = r"1-\d{1,10}(?!-20\d\d)(?:-\d{1,10}){1,6}(?:\.[\w.-]{1,200})?-"
_TOKEN = re.compile(rf"(?<!\d){_BODY}(?:[a-z2-7]{{16}}|[A-Z2-7]{{16}})")
_LINKS = (
    rf"[/_]{_BODY}[a-z2-7]{{24}}",
    r"(?:watch|join)[/_][a-hjkmnp-z2-9]{20}",
    r"mailbox[/_][a-z2-7]{24}",
    rf"\+{_BODY}[a-z2-7]{{16}}@",
    r"[0-9a-f]{32}@",
)
_LINK = re.compile("|".join(_LINKS))
_WORD = re.compile(r"\S+")


def upgrade() -> None:
    for table, column in _TEXTS.items():
        rows = sa.table(table, sa.column("id"), sa.column(column))
        for row_id, text in op.get_bind().execute(rows.select()).all():
            if (clean := _without_links(text)) != text:
                op.execute(rows.update().where(rows.c.id == row_id).values({column: clean}))
    mails = sa.table("notice", sa.column("id"), sa.column("details", sa.JSON), sa.column("kind"))
    by_people = mails.select().where(mails.c.kind.in_(["message", "announcement"]))
    for row_id, details, _kind in op.get_bind().execute(by_people).all():
        if (clean := _without_links(details["text"])) != details["text"]:
            change = mails.update().where(mails.c.id == row_id)
            op.execute(change.values(details=details | {"text": clean}))


def _without_links(text: str) -> str:
    words = list(_WORD.finditer(text))
    plain = [_unwrapped(word[0]) for word in words]
    secret = _pieces_of_links(plain)
    secret |= {n for n, word in enumerate(plain) if _TOKEN.search(word)}
    kept, start = [], 0
    for n in sorted(secret):
        if n - 1 not in secret:
            kept += [text[start : words[n].start()], "…"]
        start = words[n].end()
    return "".join(kept) + text[start:]


def _pieces_of_links(words: list[str]) -> set[int]:
    ends, pieces = list(accumulate(map(len, words))), set[int]()
    for link in _LINK.finditer("".join(words)):
        pieces.update(range(bisect_right(ends, link.start()), bisect_left(ends, link.end()) + 1))
    return pieces


def _unwrapped(word: str) -> str:
    word = re.sub("%(?:25)*([0-9A-Fa-f]{2})", lambda code: chr(int(code[1], 16)), word)
    word = re.sub("-2D|[\u2010-\u2015]", "-", word)
    return re.sub("[^!-~]|>", "", word)
