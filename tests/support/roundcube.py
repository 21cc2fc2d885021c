"""Debian's Roundcube on loopback, and a person who reads and answers mail in it."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.commands import eventually
from tests.support.dovecot import listens
from tests.support.mail import free_port

PAGES = Path("/var/lib/roundcube/public_html")
CONFIG = """<?php
$config['db_dsnw'] = 'sqlite:///{folder}/roundcube.db';
$config['log_dir'] = $config['temp_dir'] = '{folder}';
$config['imap_host'] = '127.0.0.1:{imap_port}';
$config['smtp_host'] = '127.0.0.1:{smtp_port}';
$config['smtp_user'] = $config['sent_mbox'] = '';
$config['mail_domain'] = 'example.org';
$config['htmleditor'] = {editor};
"""
PLAIN_EDITOR, HTML_FOR_HTML = 0, 2
# The editor for HTML is a frame, which takes the place of the text area some time after loading.
EDITOR_HAS_THE_CURSOR = """() => {
  const isHtml = document.querySelector("[name=_is_html]")?.value === "1";
  return document.activeElement?.id === (isHtml ? "composebody_ifr" : "composebody");
}"""


@contextmanager
def running_roundcube(imap_port, smtp_port, writes_html=False):
    """Yields its address."""
    if not (shutil.which("php") and PAGES.exists()):
        pytest.skip("Roundcube is not installed")
    with tempfile.TemporaryDirectory() as folder:
        port, editor = free_port(), HTML_FOR_HTML if writes_html else PLAIN_EDITOR
        Path(folder, "defaults.inc.php").symlink_to("/etc/roundcube/defaults.inc.php")
        Path(folder, "config.inc.php").write_text(
            CONFIG.format(folder=folder, imap_port=imap_port, smtp_port=smtp_port, editor=editor)
        )
        command = ["php", "-q", "-S", f"127.0.0.1:{port}", "-t", PAGES]
        with subprocess.Popen(command, env=os.environ | {"ROUNDCUBE_CONFIG_DIR": folder}) as server:
            try:
                eventually(lambda: listens(port) or server.poll() is not None)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.terminate()


class Webmail:
    def __init__(self, page, url, mailbox):
        self.page, self.url, self.mailbox = page, url, mailbox
        page.goto(url)
        page.get_by_placeholder("Username").fill(mailbox.user)
        page.get_by_placeholder("Password").fill(mailbox.password)
        page.get_by_role("button", name="Login").click()
        page.wait_for_url("**/?_task=mail*")

    def open(self, mail):
        with self.mailbox.session() as client:
            client.select_folder("INBOX")
            (uid,) = client.search(["HEADER", "Message-ID", mail.message["Message-ID"]])
        self.page.goto(f"{self.url}/?_task=mail&_action=show&_mbox=INBOX&_uid={uid}")

    def reply(self, mail, text):
        """Types a line at Roundcube's cursor: below the quote in plain text, above it in HTML."""
        page = self.page
        self.open(mail)
        page.get_by_title("Reply to sender", exact=True).click()
        page.wait_for_function(EDITOR_HAS_THE_CURSOR)
        page.keyboard.type(f"{text}\n")
        page.get_by_role("button", name="Send").click()
        page.wait_for_url("**/*_refresh=1*")  # Once it has sent, it goes back to the list.
