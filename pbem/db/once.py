"""Remembering what must act only once: a one-time link, a mail that came in, or a posted form."""

from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, delete

from pbem.db.engine import insert_into
from pbem.db.tables import FormReceipt, SpentToken
from pbem.language import current_language

_RECEIPTS_KEPT_FOR = timedelta(days=7)


def spend_once(session: Session, key: str, expires_at: datetime) -> bool:
    """Mark the key as spent. Return whether it was new."""
    insert = insert_into(session, SpentToken).values(key=key, expires_at=expires_at)
    only_if_new = insert.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
    return session.exec(only_if_new).rowcount == 1


def find_receipt(session: Session, key: str) -> FormReceipt | None:
    return session.get(FormReceipt, key)


def add_receipt(session: Session, key: str, result: Any, now: datetime) -> None:
    expires_at = now + _RECEIPTS_KEPT_FOR
    session.add(
        FormReceipt(key=key, result=result, language=current_language(), expires_at=expires_at)
    )


def forget_expired(session: Session, now: datetime) -> None:
    for model in (SpentToken, FormReceipt):
        session.exec(delete(model).where(col(model.expires_at) < now))
