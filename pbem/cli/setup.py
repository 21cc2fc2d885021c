"""`pbem setup`"""

import os
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import click

from pbem.club import club_text, set_club_value
from pbem.db import losses
from pbem.db.engine import sqlite_file
from pbem.errors import RefusedError
from pbem.mail.doctor.dns_records import Verdict, check_domain, nameserver_at
from pbem.players.profiles import player_for
from pbem.players.signing_in import unmailed_link
from pbem.settings import GivenValues, Settings, settings_from, values_in_environment
from pbem.settings.folder import data_folder, kept_for_its_owner, make_data_folder, values_in_file
from pbem.settings.formats import is_loopback, line_in_file
from pbem.setup import writing
from pbem.setup.answers import ASKED_ABOUT, Mailbox, with_mailbox
from pbem.setup.installation import Installation, port_of
from pbem.setup.providers import provider_of
from pbem.setup.questions import Interview, say
from pbem.setup.trial import TrialError, try_mail
from pbem.site import open_site
from pbem.text.plain import one_line
from pbem.times import parse_duration


@click.command()
@click.option("--base-url", metavar="URL", help="The site's address.")
@click.option("--name", help="The club's name.")
@click.option("--operator", metavar="ADDRESS", help="Your own address.")
@click.option("--mail-from", metavar="ADDRESS", help="The address of the club's mailbox.")
@click.option("--smtp-url", metavar="URL", help="Like smtp+starttls://user@host:587.")
@click.option("--imap-url", metavar="URL", help="Like imaps://user@host, or none.")
@click.option("--password-file", metavar="FILE", help="It holds the mailbox's password.")
@click.option("--port", type=click.IntRange(1, 65535), help="Behind Caddy, in place of 8000.")
@click.option("--wait", default="1m", show_default=True, help="How long the test mail may take.")
@click.option("--no-dns", is_flag=True, help="Leave out the checks of SPF, DKIM and DMARC.")
@click.option("--nameserver", metavar="IP[:PORT]", help="Ask this one, and not the system's.")
@click.option("--yes", is_flag=True, help="Ask nothing, and leave out what is optional.")
@click.option("--compose", is_flag=True, hidden=True, envvar="IN_PBEM_COMPOSE")
def setup(
    password_file: str | None,
    port: int | None,
    wait: str,
    no_dns: bool,
    nameserver: str | None,
    yes: bool,
    compose: bool,
    **answers: str | None,
) -> None:
    """Put a site online, or change its address or its mailbox.

    It asks for what no flag gives, and tries the mail before it writes anything.
    """
    patience, resolver, data = (
        parse_duration(wait),
        nameserver_at(nameserver),
        data_folder(os.environ),
    )
    flags = {
        f"--{key.replace('_', '-')}": text for key, text in answers.items() if text is not None
    }
    interview = Interview(flags, _password_in(password_file), may_ask=not yes)
    writing.require_writable(data)
    # The service will not have this environment, so what that sets goes into the file too.
    from_outside = values_in_environment(os.environ)
    from_outside.pop("PBEM_DATA", None)
    values = {name: text for name, text in (values_in_file(data) | from_outside).items() if text}
    with kept_for_its_owner(data):
        try:
            known_name = _name_so_far(data, values)
            say(f"This sets up the site in {data}.")
            values["PBEM_BASE_URL"] = interview.base_url(values.get("PBEM_BASE_URL", ""))
            name = interview.name(known_name)
            values["PBEM_OPERATOR"] = interview.operator(values.get("PBEM_OPERATOR", ""))
            values = _with_working_mail(data, values, interview, patience)
        except click.Abort:
            say()
            raise RefusedError("stopped, and nothing was written") from None
        values.setdefault("PBEM_TRUSTED_PROXY", "127.0.0.1")
        settings = settings_from(data, GivenValues(values))
        if not no_dns:
            _warn_of_dns(settings, resolver)
        port = port or port_of(data, values["PBEM_BASE_URL"])
        installation = Installation(settings, values, port, compose)
        _write(installation)
        link = _name_site_and_let_operator_in(settings, name)
    for overruled in sorted(key for key, text in from_outside.items() if values.get(key) != text):
        say(f"Warning: your environment sets {overruled}, and wins over settings.env. Unset it.")
    _report(installation, link)


def _password_in(file: str | None) -> str:
    try:
        return line_in_file(file) if file else ""
    except ValueError as error:
        raise RefusedError(f"--password-file: {error}") from None


def _name_so_far(data: Path, values: dict[str, str]) -> str:
    """Return the club's name. A wrong setting that we won't ask about is refused here."""
    kept = {name: text for name, text in values.items() if name not in ASKED_ABOUT}
    settings = settings_from(data, GivenValues(kept))
    if not losses.is_folder_used(settings):
        return ""
    with closing(open_site(settings).db) as db, db.reading() as session:
        return club_text(session, "name")


def _with_working_mail(
    data: Path, values: dict[str, str], interview: Interview, wait: timedelta
) -> dict[str, str]:
    """Ask for a mailbox until one works, and return the settings with it."""
    mailbox = Mailbox.from_values(values)
    while True:
        mailbox = interview.mailbox(mailbox)
        tried = with_mailbox(values, mailbox)
        try:
            in_subject = try_mail(settings_from(data, GivenValues(tried)), wait)
        except TrialError as error:
            if not interview.may_ask:
                raise
            say(f"\nThat did not work: {one_line(str(error))}.")
            say("Mend what is wrong. Enter keeps an answer, and Ctrl+C stops.\n")
            interview = Interview({}, is_retry=True)
            values["PBEM_OPERATOR"] = interview.operator(values["PBEM_OPERATOR"])
        else:
            return tried | ({"PBEM_REPLY_TOKEN": "subject"} if in_subject else {})


def _warn_of_dns(settings: Settings, resolver: tuple[str, int] | None) -> None:
    domain = settings.mail_from.domain
    if provider_of(domain).name:  # Its records are the provider's business.
        return
    for finding in check_domain(domain, (), resolver):
        if finding.verdict is not Verdict.OK:
            say(f"Warning, your mail may be taken for spam. {finding.topic}: {finding.text}.")


def _write(installation: Installation) -> None:
    data = installation.settings.data
    make_data_folder(data)
    writing.write_settings(data, installation.values)
    for name, text in installation.files().items():
        writing.write_file(data / name, text)


def _name_site_and_let_operator_in(settings: Settings, name: str) -> str:
    """Make the site if it is new, and return the operator's link."""
    site = open_site(settings)
    with closing(site.db), site.db.writing() as session:
        if name:
            set_club_value(session, "name", name)
        link = unmailed_link(site, session, player_for(session, settings.operator or ""))
    if file := sqlite_file(settings.database_url):
        file.chmod(0o600)
    return link


def _report(installation: Installation, link: str) -> None:
    settings, host = installation.settings, urlsplit(link).hostname or ""
    say("\nMail works" + (", and players can move by reply." if settings.reply_to else "."))
    if not settings.reply_to:
        say("Without a server for replies, players move by links alone, and no bounce is read.")
    for window, most in settings.mail_caps.items():
        say(f"At most {most} mails leave in {'a day' if window.days else 'an hour'}.")
    say(f"The settings are in {settings.data / 'settings.env'}.")
    if settings.data != data_folder({}) and not installation.in_compose:
        say("Give every other `pbem` command the same PBEM_DATA.")
    say()
    if not is_loopback(host):
        say(f"{host} must lead to this machine, with the ports 80 and 443 open.")
    if not installation.in_compose:
        say("The last command replaces Caddy's file. If this machine already serves a site,")
        say("leave it out, and add what the new Caddyfile says to your proxy by hand.")
    say("Now run:\n")
    for command in installation.commands():
        click.echo(f"  {command}")
    say("\nThen sign in within 30 minutes, or later by your address on the front page:\n")
    click.echo(f"  {link}")
