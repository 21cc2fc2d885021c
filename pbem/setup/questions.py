"""The questions of `pbem setup`. A flag answers one, and Enter keeps what the site has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import click

from pbem.club import clean_club_value
from pbem.errors import RefusedError
from pbem.settings.formats import MailServer
from pbem.setup import typed
from pbem.setup.answers import Mailbox
from pbem.setup.typed import NONE, Protocol
from pbem.text.addresses import clean_address

T = TypeVar("T")
_SERVER_QUESTIONS = {
    "smtp": "Its server for sending, like smtp.example.org",
    "imap": f"Its server for reading replies, like imap.example.org, or {NONE}",
}


def say(text: str = "") -> None:
    click.echo(text, err=True)


@dataclass(frozen=True)
class Interview:
    flags: Mapping[str, str]
    """What the command line says, by each flag's name."""
    password: str = ""
    may_ask: bool = True
    is_retry: bool = False
    """After a failure, even what we know of the provider may be wrong."""

    def base_url(self, known: str) -> str:
        question = "The site's address, like play.example.org"
        url = self._ask("--base-url", question, known or None, typed.site_address)
        if known.rstrip("/") not in ("", url):
            say(f"Warning: links in earlier mails begin with {known}, and need a redirect.")
        return url

    def name(self, known: str) -> str:
        return self._ask("--name", "The club's name", known, partial(clean_club_value, "name"))

    def operator(self, known: str) -> str:
        question = "Your own email address, to sign in and to hear of trouble"
        return self._ask("--operator", question, known or None, clean_address)

    def mailbox(self, known: Mailbox) -> Mailbox:
        question = "The address of a mailbox that is for the club alone"
        new = known.moved_to(self._ask("--mail-from", question, known.sender or None, typed.sender))
        new = replace(new, smtp=self._server("smtp", new, new.smtp))
        if new.provider.first:
            say(f"{new.provider.name}: {new.provider.first}")
        new = replace(new, smtp=self._with_password(new.smtp, known.smtp))
        # Whoever has chosen the servers without a mailbox for replies does not get one unasked.
        has_none = bool(known.smtp or not self.may_ask) and not known.imap
        usual = None if has_none else new.imap or new.usual_server("imap")
        imap = self._server("imap", new, usual, is_optional=has_none)
        shared = new.smtp.password if new.smtp and imap and imap.user == new.smtp.user else ""
        if known.has_two_passwords:
            shared = ""
        return replace(new, imap=self._with_password(imap, known.imap, shared))

    def after_refusal(self, mailbox: Mailbox, refuser: MailServer) -> Mailbox | None:
        """Ask for the password alone, which is the likeliest mistake. None means that it is not."""
        question = f"The password of {refuser.user} again, or Enter to change other answers"
        answer = click.prompt(question, "", hide_input=True, show_default=False, err=True)
        smtp, imap = (
            replace(server, password=answer)
            if server and (server.user, server.password) == (refuser.user, refuser.password)
            else server
            for server in (mailbox.smtp, mailbox.imap)
        )
        return Mailbox(mailbox.sender, smtp, imap) if answer else None

    def _server(
        self, kind: Protocol, mailbox: Mailbox, known: MailServer | None, is_optional: bool = False
    ) -> MailServer | None:
        """Ask for a server and its user, unless it is the provider's usual one."""
        flag = f"--{kind}-url"
        is_usual = known and known == mailbox.usual_server(kind)
        is_doubted = self.is_retry or {flag, "--smtp-url"} & self.flags.keys()
        if is_usual and mailbox.provider.owns(mailbox.domain) and not is_doubted:
            return known

        def parse(text: str) -> MailServer | None:
            if known and text == known.place:
                return known
            return typed.server(kind, text, mailbox.address)

        default = known.place if known else NONE if is_optional else None
        server = self._ask(flag, _SERVER_QUESTIONS[kind], default, parse)
        if server is None or flag in self.flags:
            return server
        user = self._ask("", f"The user name there, or {NONE}", server.user or NONE, str)
        return replace(server, user=None if user.lower() == NONE else user)

    def _with_password(
        self, server: MailServer | None, known: MailServer | None, shared: str = ""
    ) -> MailServer | None:
        """Add the password. One that we have goes only to the server that it was given for."""
        if server is None or not server.user:
            return server and replace(server, password="")
        if server.password:  # Its URL has one.
            return server
        is_known = known and (known.host, known.user) == (server.host, server.user)
        kept = shared or (known.password if known and is_known else "")
        if self.password or (kept and not self.may_ask) or (shared and not self.is_retry):
            return replace(server, password=self.password or kept)
        if not self.may_ask:
            raise RefusedError(f"{server.host} needs a password: give --password-file")
        question = f"The password of {server.user} at {server.host}"
        question += " (Enter keeps it)" if kept else ""
        answer = click.prompt(question, kept or None, hide_input=True, show_default=False, err=True)
        return replace(server, password=answer)

    def _ask(self, flag: str, question: str, default: str | None, parse: Callable[[str], T]) -> T:
        if flag in self.flags or not self.may_ask:
            if (text := self.flags.get(flag, default)) is None:
                raise RefusedError(f"{flag} is missing: give it, or leave out --yes to be asked")
            try:
                return parse(text.strip())
            except (RefusedError, ValueError) as error:
                raise RefusedError(f"{flag}: {error}") from None
        while True:
            text = click.prompt(question, default, show_default=bool(default), err=True)
            try:
                return parse(text.strip())
            except (RefusedError, ValueError) as error:
                say(str(error))
