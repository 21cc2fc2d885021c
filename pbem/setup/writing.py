"""Writing into the data folder. Each file is its owner's alone, and is replaced at one stroke."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dotenv import set_key, unset_key

from pbem.errors import RefusedError
from pbem.settings.folder import settings_text, values_in_file


def require_writable(data: Path) -> None:
    """Refuse before anything is asked, so that no answer is typed in vain."""
    nearest = next(folder for folder in (data, *data.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise RefusedError(f"cannot write in {nearest}: be its owner, or set PBEM_DATA to another")


def write_settings(data: Path, values: Mapping[str, str]) -> None:
    """Make `settings.env` say this. Its comments, and the lines that say the same, stay."""
    old = {name: text for name, text in values_in_file(data).items() if text}
    with _replacing(data / "settings.env", settings_text(data)) as draft:
        for name in old.keys() - values.keys():
            unset_key(draft, name)
        for name, text in values.items():
            if text != old.get(name):
                set_key(draft, name, text)


def write_file(path: Path, text: str) -> None:
    with _replacing(path, text):
        pass


@contextmanager
def _replacing(path: Path, text: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_text(text, "utf-8")
        yield draft
        draft.chmod(0o600)
        with draft.open() as file:
            os.fsync(file.fileno())
        draft.replace(path)
