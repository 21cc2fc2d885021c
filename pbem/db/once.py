"""Remembering what must act only once: a one-time link, a mail that came in, or a posted form."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select

from pbem.db.engine import insert_into, inserts_into
from pbem.db.tables import FormReceipt, SpentToken, UnreadLine
from pbem.language import current_language

_RECEIPTS_KEPT_FOR = timedelta(days=7)
# Every form runs these, so they are built once.
_RECEIPT = select(FormReceipt).where(FormReceipt.key == bindparam("key"))
_UPSERTS = {
    name: insert.on_conflict_do_update(index_elements=["form"], set_=dict(insert.excluded))
    for name, insert in inserts_into(FormReceipt).items()
}


def spend_once(session: Session, key: str, expires_at: datetime) -> bool:
    """Mark the key as spent. Return whether it was new."""
    insert = insert_into(session, SpentToken).values(key=key, expires_at=expires_at)
    only_if_new = insert.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
    return session.exec(only_if_new).rowcount == 1


def find_receipt(session: Session, key: str) -> FormReceipt | None:
    return session.exec(_RECEIPT, params={"key": key}).first()


def add_receipt(session: Session, key: str, form: str, result: Any, now: datetime) -> None:
    """Replace the form's earlier receipt, so that going back to an earlier choice acts again."""
    values = {
        "form": form,
        "key": key,
        "result": result,
        "language": current_language(),
        "expires_at": now + _RECEIPTS_KEPT_FOR,
    }
    connection = session.connection()
    connection.execute(_UPSERTS[connection.dialect.name], values)


def forget_expired(session: Session, now: datetime) -> None:
    for model in (SpentToken, FormReceipt, UnreadLine):
        session.exec(delete(model).where(col(model.expires_at) < now))
