"""The tables of what the site keeps for itself."""

from datetime import datetime
from typing import Any

from sqlmodel import JSON, Field, Index

from pbem.db.tables.base import NumberedRow, Row


class SiteValue(Row, table=True):
    __tablename__ = "site_value"

    name: str = Field(primary_key=True)
    value: str


class SpentToken(Row, table=True):
    """Something that must act only once: a link, or a mail that came in."""

    __tablename__ = "spent_token"

    key: str = Field(primary_key=True)
    expires_at: datetime = Field(index=True)


class FormReceipt(Row, table=True):
    """What came of a posted form, so that its repeat can get the same answer."""

    __tablename__ = "form_receipt"

    key: str = Field(primary_key=True)
    """A hash of the form and of all that was filled in."""
    form: str | None = Field(default=None, index=True, unique=True)
    """A hash of the form alone. Only what it sent last has a receipt."""
    result: Any = Field(sa_type=JSON)
    language: str
    expires_at: datetime = Field(index=True)


class RateLimitHit(NumberedRow, table=True):
    """One use of something that has a rate limit."""

    __tablename__ = "rate_limit_hit"
    __table_args__ = (Index(None, "key", "at"),)

    key: str
    at: datetime = Field(index=True)
