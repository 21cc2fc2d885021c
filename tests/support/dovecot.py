"""Debian's Dovecot on loopback, with one mailbox."""

import getpass
import imaplib
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.support.commands import eventually
from tests.support.mail import free_port

CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = no
auth_failure_delay = 0
mail_location = maildir:{folder}/mail
mail_fsync = never
first_valid_uid = 1
default_login_user = {login}
default_internal_user = {internal}
default_internal_group = {group}
passdb {{
  driver = static
  args = password=secret
}}
userdb {{
  driver = static
  args = uid={owner} gid={group} home={folder}/mail
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
}}
service anvil {{
  chroot =
}}
"""


class Mailbox:
    def __init__(self, port):
        self.port = port
        self.url = f"imap://play:secret@127.0.0.1:{port}"

    @contextmanager
    def _session(self):
        with imaplib.IMAP4("127.0.0.1", self.port) as connection:
            connection.login("play", "secret")
            connection.select()
            yield connection

    def deliver(self, raw, flags=None):
        with self._session() as connection:
            connection.append("INBOX", flags, None, raw)

    @property
    def unread(self):
        with self._session() as connection:
            return [int(number) for number in connection.search(None, "UNSEEN")[1][0].split()]


def listens(port):
    with closing(socket.socket()) as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running_dovecot():
    program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        pytest.skip("Dovecot is not installed")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        port, me = free_port(), getpass.getuser()
        users = {"login": me, "internal": me, "owner": me, "group": Path(folder).group()}
        if os.geteuid() == 0:
            users = {
                "login": "dovenull",
                "internal": "dovecot",
                "owner": "nobody",
                "group": "dovecot",
            }
            shutil.chown(folder, "nobody")
            Path(folder).chmod(0o755)
        config = Path(folder, "dovecot.conf")
        config.write_text(CONFIG.format(folder=folder, port=port, **users))
        with subprocess.Popen([program, "-F", "-c", config]) as server:
            try:
                eventually(lambda: listens(port) or server.poll() is not None)
                yield Mailbox(port)
            finally:
                server.terminate()
