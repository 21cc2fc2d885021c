"""The first release and this checkout, each with the same staged site, for comparing them."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.support.commands import ROOT
from tests.support.servers import Server
from tests.support.world import BASE_URL, SENDER

RELEASE = "3896cf6"
_FOLDER = ROOT / "build/bench"


@dataclass
class Build:
    code: Path
    sites: Path
    staged: dict
    """What `stage.py` printed."""

    @contextmanager
    def site(self, name: str, smtp):
        """Yield the environment for a fresh copy of a staged site."""
        with tempfile.TemporaryDirectory(dir=_FOLDER) as data:
            shutil.copytree(self.sites / name, data, dirs_exist_ok=True)
            yield {
                "PYTHONPATH": str(self.code),
                "PYTHONSAFEPATH": "1",  # Or the working directory's pbem would come first.
                "PBEM_DATA": data,
                "PBEM_BASE_URL": BASE_URL,
                "PBEM_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}",
                "PBEM_MAIL_FROM": SENDER,
                "PBEM_REPLY_TO": "play@example.org",
            }

    @contextmanager
    def serving(self, name: str, smtp):
        with self.site(name, smtp) as environment, Server(environment) as server:
            yield server.ready(), environment


@cache
def builds() -> tuple[Build, Build]:
    """Return this checkout, and the release."""
    shutil.rmtree(_FOLDER, ignore_errors=True)
    command = ["git", "archive", "--format=zip", RELEASE]
    archive = subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
        files.extractall(_FOLDER / "release")
    return _staged(ROOT, _FOLDER / "our-sites"), _staged(_FOLDER / "release", _FOLDER / "its-sites")


def _staged(code: Path, sites: Path) -> Build:
    subprocess.run([sys.executable, "-m", "compileall", "-q", code / "pbem"], check=True)
    printed = subprocess.run(
        [sys.executable, Path(__file__).with_name("stage.py"), sites],
        env={**os.environ, "PYTHONPATH": str(code), "PYTHONSAFEPATH": "1"},
        check=True,
        stdout=subprocess.PIPE,
    )
    return Build(code, sites, json.loads(printed.stdout))
