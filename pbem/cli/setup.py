"""`pbem setup`"""

import os
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import click

from pbem.club import club_text, set_club_value
from pbem.db import losses
from pbem.db.engine import Database, sqlite_file
from pbem.errors import RefusedError
from pbem.mail.doctor.dns_records import nameserver_at
from pbem.players.profiles import player_for
from pbem.players.signing_in import unmailed_link
from pbem.settings import GivenValues, Settings, settings_from, values_in_environment
from pbem.settings.folder import data_folder, kept_for_its_owner, make_data_folder, values_in_file
from pbem.settings.formats import line_in_file
from pbem.setup import report, writing
from pbem.setup.answers import ASKED_ABOUT, Mailbox, with_mailbox
from pbem.setup.installation import Installation, other_site, port_of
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
    patience, resolver = parse_duration(wait), nameserver_at(nameserver)
    flags = {f"--{k.replace('_', '-')}": text for k, text in answers.items() if text is not None}
    interview = Interview(flags, _password_in(password_file), may_ask=not yes)
    data = _usable_folder()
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
            report.warn_of_dns(settings, resolver)
        port = port or port_of(data, values["PBEM_BASE_URL"])
        installation = Installation(settings, values, port, compose)
        _write(installation)
        link = _name_site_and_let_operator_in(settings, name)
    for overruled in sorted(key for key, text in from_outside.items() if values.get(key) != text):
        say(f"Warning: your environment sets {overruled}, and wins over settings.env. Unset it.")
    report.say_what_is_left(installation, link)


def _usable_folder() -> Path:
    data = data_folder(os.environ)
    if (served := other_site(data)) and not os.environ.get("PBEM_DATA"):
        raise RefusedError(
            f"this machine already serves the site in {served}, and this would make another in "
            f"{data}: run it as that folder's owner, with PBEM_DATA={served}"
        )
    writing.require_writable(data)
    return data


def _password_in(file: str | None) -> str:
    try:
        return line_in_file(file) if file else ""
    except ValueError as error:
        raise RefusedError(f"--password-file: {error}") from None


def _name_so_far(data: Path, values: dict[str, str]) -> str:
    """Return the club's name. A wrong setting or database, which no answer mends, fails here."""
    kept = {name: text for name, text in values.items() if name not in ASKED_ABOUT}
    settings = settings_from(data, GivenValues(kept))
    if not losses.is_folder_used(settings):
        if not sqlite_file(settings.database_url):
            with closing(Database(settings.database_url)) as db, db.reading() as session:
                session.connection()
        return ""
    with closing(open_site(settings).db) as db, db.reading() as session:
        return club_text(session, "name")


def _with_working_mail(
    data: Path, values: dict[str, str], interview: Interview, wait: timedelta
) -> dict[str, str]:
    """Ask for a mailbox until one works, and return the settings with it."""
    mailbox = interview.mailbox(Mailbox.from_values(values))
    while True:
        tried = with_mailbox(values, mailbox)
        if values.get("PBEM_REPLY_TO") not in (None, tried.get("PBEM_REPLY_TO")):
            say(f"Warning: replies to earlier mails go to {values['PBEM_REPLY_TO']}, unread.")
        try:
            in_subject = try_mail(settings_from(data, GivenValues(tried)), wait)
            return tried | ({"PBEM_REPLY_TOKEN": "subject"} if in_subject else {})
        except TrialError as error:
            if not interview.may_ask:
                raise
            say(f"\nThat did not work: {one_line(str(error))}.\n")
            interview = Interview({}, is_retry=True)
            if not (mended := error.refuser and interview.after_refusal(mailbox, error.refuser)):
                say("Mend what is wrong. Enter keeps an answer, and Ctrl+C stops.")
                values["PBEM_OPERATOR"] = interview.operator(values["PBEM_OPERATOR"])
            mailbox = mended or interview.mailbox(mailbox)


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
        file.chmod(0o600)  # An earlier release may have made it readable for all.
    return link
