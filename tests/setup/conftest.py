import shutil
import sys

import pytest
from aiosmtpd.smtp import AuthResult

from tests.support.dovecot import ODD_PASSWORD
from tests.support.mail import running_smtp_server


@pytest.fixture
def relay(recwarn):
    """An SMTP server that wants a password. It notes each login."""

    def authenticate(_server, _session, _envelope, _mechanism, login):
        server.logins.append((login.login.decode(), login.password.decode()))
        return AuthResult(success=login.password.decode() == server.password, handled=False)

    with running_smtp_server(authenticator=authenticate, auth_require_tls=False) as server:
        server.logins, server.password = [], ODD_PASSWORD
        yield server


@pytest.fixture(autouse=True)
def _passwords_from_standard_input(monkeypatch):
    """Python would ask the terminal in which the tests run."""
    monkeypatch.setattr("getpass.getpass", lambda _prompt: sys.stdin.readline().rstrip("\n"))


@pytest.fixture
def caddy():
    return shutil.which("caddy") or pytest.skip("Caddy is not installed")
