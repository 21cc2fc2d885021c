"""One receipt for each form"""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("form_receipt", sa.Column("form", sa.String(), nullable=True))
    op.create_index(op.f("ix_form_receipt_form"), "form_receipt", ["form"], unique=True)
