"""The data folder, with the two files in it that hold settings."""

import io
import os
import re
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from dotenv import dotenv_values
from platformdirs import user_data_path

from pbem.errors import SettingError
from pbem.text.plain import decoded

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the templates inside the package, and a checkout beside it.
CHECKOUT = None if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = (CHECKOUT or _PACKAGE) / "templates"

_UNQUOTED_PASSWORD = re.compile(r"""(?m)^(?:export )?(PBEM_\w+_PASSWORD) *= *([^'"\s].*?)\s*$""")


def data_folder(environment: Mapping[str, str]) -> Path:
    default = CHECKOUT / "instance" if CHECKOUT else user_data_path("pbem", appauthor=False)
    return Path(environment.get("PBEM_DATA") or default).expanduser().resolve()


def make_data_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingError(
            f"cannot make the data folder {folder} ({error.strerror}): set PBEM_DATA to another"
        ) from None


@contextmanager
def kept_for_its_owner(folder: Path) -> Iterator[None]:
    """Give the folder's owner what root makes in it meanwhile, or the service could not read it."""
    is_anothers = folder.exists() and folder.stat().st_uid != 0 and os.geteuid() == 0
    before = set(_files_of_root(folder)) if is_anothers else set()
    try:
        yield
    finally:
        if is_anothers:
            owner = folder.stat()
            for path, _inode in set(_files_of_root(folder)) - before:
                os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _files_of_root(folder: Path) -> Iterator[tuple[Path, int]]:
    for path in (*folder.glob("*"), *folder.glob("backups/*")):
        with suppress(FileNotFoundError):  # The site may be running.
            if (info := path.lstat()).st_uid == 0:
                yield path, info.st_ino


def settings_text(folder: Path) -> str:
    path = folder / "settings.env"
    return decoded(path.read_bytes()) if path.exists() else ""


def values_in_file(folder: Path) -> dict[str, str]:
    text = settings_text(folder)
    values = dotenv_values(stream=io.StringIO(text), interpolate=False)
    # To dotenv, a space and a # begin a comment, even in the middle of a password.
    values.update(_UNQUOTED_PASSWORD.findall(text))
    return {name: value or "" for name, value in values.items()}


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
