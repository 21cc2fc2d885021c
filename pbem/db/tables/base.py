"""What the tables have in common."""

import secrets

from sqlmodel import Field, SQLModel

# SQLite can only alter a constraint that has a name.
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


class Row(SQLModel):
    """The base of every table.

    Enums are stored as plain text, so a new value needs no migration.
    """


def new_nonce() -> str:
    return secrets.token_urlsafe(6)


class SignedRow(Row):
    """A row that tokens name. A restore uses its number again, so they sign its nonce too."""

    nonce: str = Field(default_factory=new_nonce)
    """Empty in rows that are older than nonces, so that their tokens keep working."""


class NumberedRow(Row):
    # The database gives the number at the first flush, and we read it only after that.
    id: int = Field(default=None, primary_key=True)
