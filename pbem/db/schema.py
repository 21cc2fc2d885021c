"""Which revision the database has, and taking it to another."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from pbem.errors import SettingError

if TYPE_CHECKING:
    from alembic.config import Config

_MIGRATIONS = Path(__file__).parent / "migrations"


def newest_revision() -> str:
    return max(path.name[:4] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py"))


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def require_known(revision: str | None, what: str) -> None:
    if revision and revision > newest_revision():
        raise SettingError(
            f"{what} has schema {revision}, which is newer than this pbem's "
            f"{newest_revision()}: upgrade pbem"
        )


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command  # Most starts need no Alembic, which is slow to load.

    command.upgrade(alembic_config(connection), revision)


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    return config
