"""The systemd unit and the Caddyfile that fit this installation, and the commands for them."""

import os
import pwd
import re
import shlex
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined

from pbem.db.engine import sqlite_file
from pbem.settings import Settings
from pbem.settings.folder import CHECKOUT
from pbem.settings.formats import is_ip_address, is_loopback

INSTALLED_UNIT = Path("/etc/systemd/system/pbem.service")
USUAL_PORT = 8000
_USER_FOR_ROOT = "pbem"


@dataclass(frozen=True)
class Installation:
    settings: Settings
    values: Mapping[str, str]
    port: int
    in_compose: bool

    @property
    def user(self) -> str:
        """The service runs as the data folder's owner, and never as root."""
        uid = self.settings.data.stat().st_uid
        with suppress(KeyError):
            return pwd.getpwuid(uid).pw_name if uid else _USER_FOR_ROOT
        return str(uid)

    def files(self) -> dict[str, str]:
        files = {"Caddyfile": self._caddyfile()}
        return files if self.in_compose else {**files, "pbem.service": self._unit()}

    def commands(self) -> list[str]:
        """Return what is left to run. Each does no harm if it was run before."""
        if self.in_compose:
            return ["docker compose up --detach --force-recreate"]
        data = shlex.quote(str(self.settings.data))
        sudo = "sudo " if os.geteuid() or "SUDO_USER" in os.environ else ""
        commands = [
            f"{sudo}install -m 644 {data}/pbem.service {INSTALLED_UNIT.parent}/",
            f"{sudo}systemctl enable pbem && {sudo}systemctl restart pbem",
            f"{sudo}install --backup=numbered -m 644 {data}/Caddyfile /etc/caddy/ "
            f"&& {sudo}systemctl reload caddy",
        ]
        if self.settings.data.stat().st_uid == 0:
            add = "" if _is_user(self.user) else f"{sudo}useradd --system {self.user} && "
            commands.insert(0, f"{add}{sudo}chown -R {self.user}: {data}")
        return commands

    def _caddyfile(self) -> str:
        url = urlsplit(self.settings.base_url or "")
        return _filled(
            "Caddyfile.jinja",
            origin=f"{url.scheme}://{url.netloc}",
            path=url.path,
            upstream=f"pbem:{USUAL_PORT}" if self.in_compose else f"127.0.0.1:{self.port}",
            is_local=is_loopback(url.hostname or "") and not self.in_compose,
            interface=url.hostname if is_ip_address(url.hostname or "") else "127.0.0.1",
        )

    def _unit(self) -> str:
        data, database = self.settings.data, sqlite_file(self.settings.database_url)
        inherited = {
            name: os.pathsep.join(map(os.path.abspath, os.environ[name].split(os.pathsep)))
            for name in ("SSL_CERT_FILE", "PYTHONPATH")
            if os.environ.get(name)
        }
        named = {**self.values, **inherited}
        files = [text for name, text in named.items() if name.endswith("_FILE")]
        # The first entry of the path is only where the command was typed.
        program = [sys.prefix, sys.base_prefix, CHECKOUT or sys.prefix, *sys.path[1:]]
        return _filled(
            "pbem.service.jinja",
            user=self.user,
            environment=[f"{k}={v}" for k, v in {"PBEM_DATA": data, **inherited}.items()],
            python=sys.executable,
            port=self.port,
            readable=_outermost([*program, *files], but=[Path("/usr"), Path("/etc"), data]),
            writable=_outermost([data, database.parent if database else data]),
        )


def other_site(data: Path) -> str | None:
    """Return the folder that this machine's service has, unless it is this one."""
    with suppress(OSError):
        unit = INSTALLED_UNIT.read_text("utf-8")
        found = re.search(r'(?m)^Environment=("?PBEM_DATA=(.*?)"?)$', unit)
        if found and found[1] != _unit_word(f"PBEM_DATA={data}"):
            return found[2]
    return None


def port_of(data: Path, base_url: str) -> int:
    """Return the port that the service has had so far, unless the site's own address has it."""
    port = USUAL_PORT
    with suppress(FileNotFoundError):
        found = re.search(r"--port (\d+)", (data / "pbem.service").read_text("utf-8"))
        port = int(found[1]) if found else port
    return port + 1 if urlsplit(base_url).port == port else port


def _outermost(paths: Iterable[Path | str], but: Iterable[Path] = ()) -> list[Path]:
    found = {Path(path).expanduser().absolute() for path in paths}
    return sorted(p for p in found - {*but} if not {*found, *but}.intersection(p.parents))


def _is_user(name: str) -> bool:
    return any(user.pw_name == name for user in pwd.getpwall())


def _filled(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["word"] = _unit_word
    return environment.get_template(template).render(values)


def _unit_word(value: object) -> str:
    """Return the text as one word of a systemd unit."""
    text = str(value).replace("%", "%%")
    escaped = re.sub(r'(["\\])', r"\\\1", text)
    return f'"{escaped}"' if re.search(r"""[\s"'\\]""", text) else text
