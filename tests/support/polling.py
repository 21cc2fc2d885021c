"""A worker's ticks, with a mailbox that can be made to fail."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

from pbem.mail.incoming.imap import Inbox
from pbem.worker import recover_after_restart
from tests.support.mail import free_port


class Polling:
    def __init__(self, world):
        self.world = world
        self._server = world.site.settings.imap

    def revoke_password(self):
        self._server = replace(self.world.site.settings.imap, password="revoked")

    def unplug(self):
        self._server = replace(self.world.site.settings.imap, port=free_port())

    def mend(self):
        self._server = self.world.site.settings.imap

    def poll(self):
        with closing(Inbox(self.world.site, self._server)) as inbox:
            inbox.poll()

    def wait(self, **duration):
        """Lets time pass, does each job once, and returns the mail that this sends."""
        self.world.now += timedelta(**duration)
        # The sweep comes first, which is the worse order for a reply that is waiting.
        self.world.sweep()
        self.poll()
        self.world.sweep()
        return self.world.send()

    def restart(self, **downtime):
        self.world.outage(**downtime)
        recover_after_restart(self.world.site)
