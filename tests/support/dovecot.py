"""Debian's Dovecot on loopback, with a mailbox for the site and one for Ben."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from imapclient import IMAPClient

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
login_trusted_networks = 127.0.0.1
mail_location = maildir:{folder}/play
mail_fsync = never
first_valid_uid = 1
default_login_user = {login}
default_internal_user = {internal}
default_internal_group = {group}
passdb {{
  driver = passwd-file
  args = {folder}/passwords
  default_fields = nodelay=y
}}
userdb {{
  driver = static
  args = uid={owner} gid={group} home={folder}
}}
namespace inbox {{
  inbox = yes
  mailbox Unerwünscht {{
    special_use = \\Junk
    auto = create
  }}
}}
service imap {{
  service_count = 0
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {port}
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
"""


ODD_PASSWORD = "a/b #c?[d%41 ä ß"
PASSWORDS = f"""\
play:{{PLAIN}}secret::::::
odd:{{PLAIN}}{ODD_PASSWORD}::::::
play@example.org:{{PLAIN}}{ODD_PASSWORD}::::::
ben:{{PLAIN}}secret::::::userdb_mail=maildir:~/ben
"""
JUNK = "Unerwünscht"


class Mailbox:
    password = "secret"

    def __init__(self, folder, port, user="play"):
        self.maildir = folder / user
        self.port = port
        self.user = user
        self.url = f"imap://{user}:{self.password}@127.0.0.1:{port}"

    def of(self, user):
        """Another mailbox on the same server."""
        return Mailbox(self.maildir.parent, self.port, user)

    @contextmanager
    def session(self):
        with IMAPClient("127.0.0.1", self.port, ssl=False) as client:
            client.login(self.user, self.password)
            yield client

    def deliver(self, raw, flags=(), folder="INBOX", at=None):
        with self.session() as client:
            client.append(folder, raw, flags, at)

    @property
    def unread(self):
        with self.session() as client:
            client.select_folder("INBOX")
            return client.search("UNSEEN")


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
        Path(folder, "passwords").write_text(PASSWORDS)
        config = Path(folder, "dovecot.conf")
        config.write_text(CONFIG.format(folder=folder, port=port, **users))
        with subprocess.Popen([program, "-F", "-c", config]) as server:
            try:
                eventually(lambda: listens(port) or server.poll() is not None)
                yield Mailbox(Path(folder), port)
            finally:
                server.terminate()
