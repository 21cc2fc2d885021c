"""This checkout and the last release, and a site with the same matches for each."""

import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from scripts.bench.tools import CountingSink, folder_on_disk
from tests.support.commands import ROOT
from tests.support.servers import Server

RELEASE = "8f8fafd"


@dataclass(frozen=True)
class Build:
    code: Path

    @property
    def environment(self) -> dict[str, str]:
        # Without the second, the working directory's pbem would come first.
        return {"PYTHONPATH": str(self.code), "PYTHONSAFEPATH": "1"}

    def run(self, *arguments: object, **options) -> bytes:
        command, environment = [sys.executable, *map(str, arguments)], os.environ | self.environment
        return subprocess.run(command, env=environment, check=True, **options).stdout

    def ask(self, script: str, *arguments: object):
        """Run one of this folder's scripts on the build's code, and return the JSON it prints."""
        path = Path(__file__).with_name(script)
        return json.loads(self.run(path, *arguments, stdout=subprocess.PIPE))

    @contextmanager
    def serving(self, matches: int, database_url: str = "", **options):
        """Yield a real server, the turns that can be played on it, and its mail sink."""
        with folder_on_disk() as data, CountingSink.running() as sink:
            staged = self.ask("stage.py", data, sink.port, matches, database_url)
            with Server(staged["environment"] | self.environment, **options) as server:
                yield server.ready(), staged["turns"], sink


@cache
def builds() -> tuple[Build, Build]:
    """Return this checkout, and the release."""
    folder = ROOT / "build" / RELEASE
    command = ["git", "archive", "--format=zip", RELEASE]
    archive = subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    both = Build(ROOT), Build(folder)
    for build in both:
        build.run("-m", "compileall", "-q", build.code / "pbem")
    return both
