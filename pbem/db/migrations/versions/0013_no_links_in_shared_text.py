"""No secret link in what players have written for each other"""

import re

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_TEXTS = {"chat_message": "text", "ruling": "reason", "ruled_result": "reason"}
# A copy of the rule in `pbem.text.own_links`, since that may change and a migration may not.
_SECRET = re.compile(
    r"1(?:-\d{1,10}){2,7}(?:\.[\w.-]{1,200})?-[a-z2-7]{16}"
    r"|(?:watch|join|mailbox)/[a-z0-9]{20}|[0-9a-f]{32}@",
    re.ASCII | re.IGNORECASE,
)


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
    for word in (r"\S+", r"(?<!\S)(?:\S{50,}\s+)+\S+"):
        text = re.sub(word, lambda found: "…" if _holds_a_secret(found[0]) else found[0], text)
    return text


def _holds_a_secret(text: str) -> bool:
    word = re.sub("[^!-~]", "", text)
    unwrapped = re.sub("%(?:25)*2F|_", "/", word.replace("-2D", "-"))
    return bool(_SECRET.search(word) or _SECRET.search(unwrapped))
