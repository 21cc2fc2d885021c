"""Running `pbem`, in this process or as a real one."""

import io
import os
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from pbem.cli import main

ROOT = Path(__file__).parent.parent.parent


@dataclass
class Outcome:
    status: int
    out: str
    err: str


def pbem(*arguments, stdin=b""):
    out, err = io.TextIOWrapper(io.BytesIO(), write_through=True), io.StringIO()
    try:
        with (
            redirect_stdout(out),
            redirect_stderr(err),
            patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        ):
            main([str(argument) for argument in arguments])
    except SystemExit as stop:
        return Outcome(stop.code, out.buffer.getvalue().decode(), err.getvalue())


@contextmanager
def process(*arguments, cwd=ROOT, **settings):
    command = [sys.executable, *map(str, arguments)]
    environment = {**os.environ, **settings}
    with subprocess.Popen(
        command, cwd=cwd, env=environment, stderr=subprocess.PIPE, text=True
    ) as child:
        try:
            yield child
        finally:
            child.kill()


def eventually(find):
    """Waits for real processes. The limit is there to end a failing test, and measures nothing."""
    for _ in range(2400):
        if found := find():
            return found
        time.sleep(0.05)
    raise AssertionError("it never happened")
