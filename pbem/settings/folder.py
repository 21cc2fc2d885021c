"""The data folder, with the two files in it that hold settings."""

import io
import os
import re
import secrets
import tempfile
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values
from platformdirs import user_data_path

from pbem.errors import SettingError
from pbem.text.plain import decoded

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the templates inside the package, and a checkout beside it.
_CHECKOUT = None if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = (_CHECKOUT or _PACKAGE) / "templates"

_UNQUOTED_PASSWORD = re.compile(r"""(?m)^(?:export )?(PBEM_\w+_PASSWORD) *= *([^'"\s].*?)\s*$""")


def data_folder(environment: Mapping[str, str]) -> Path:
    default = _CHECKOUT / "instance" if _CHECKOUT else user_data_path("pbem", appauthor=False)
    folder = Path(environment.get("PBEM_DATA") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingError(
            f"cannot make the data folder {folder} ({error.strerror}): set PBEM_DATA to another"
        ) from None
    return folder


def values_in_file(path: Path) -> Mapping[str, str | None]:
    if not path.exists():
        return {}
    text = decoded(path.read_bytes())
    values = dotenv_values(stream=io.StringIO(text), interpolate=False)
    # To dotenv, a space and a # begin a comment, even in the middle of a password.
    return {**values, **dict(_UNQUOTED_PASSWORD.findall(text))}


def kept_secret(path: Path) -> str:
    """Return the secret in this file, which is made on first use."""
    if not path.exists():
        # Linking fails if the file exists, so processes that start together agree on one secret.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_hex(32))
            draft.flush()
            os.fsync(draft.fileno())
            try:
                os.link(draft.name, path)
            except FileExistsError:
                return path.read_text().strip()
    secret = path.read_text().strip()
    if not secret:
        raise SettingError(
            f'{path} is empty: put in it the "secret" from the first line that `zcat BACKUP` '
            "prints, or delete it and restore that backup"
        )
    return secret
