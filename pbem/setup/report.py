"""What `pbem setup` says once the mail works."""

from urllib.parse import urlsplit

import click

from pbem.mail.doctor.dns_records import Verdict, check_domain
from pbem.settings import Settings
from pbem.settings.folder import data_folder
from pbem.settings.formats import is_loopback
from pbem.setup.installation import Installation, other_site
from pbem.setup.providers import provider_of
from pbem.setup.questions import say


def warn_of_dns(settings: Settings, nameserver: tuple[str, int] | None) -> None:
    domain = settings.mail_from.domain
    if provider_of(domain).name:  # Its records are the provider's business.
        return
    faults = [f for f in check_domain(domain, (), nameserver) if f.verdict is not Verdict.OK]
    if faults:
        say("\nWarning: mail may land in spam until `pbem doctor` finds these records in order.")
    for fault in faults:
        say(f"  {fault.topic}: {fault.text}")


def say_what_is_left(installation: Installation, link: str) -> None:
    settings, url = installation.settings, urlsplit(link)
    if settings.imap:
        say("\nMail works, and players can move by reply.")
    elif settings.reply_to:
        say(f"\nMail goes out. `pbem doctor --send` tries the replies to {settings.reply_to}.")
    else:
        say("\nMail goes out. Without a server for replies, no reply or bounce is read.")
    for window, most in settings.mail_caps.items():
        say(f"At most {most} mails leave in {'a day' if window.days else 'an hour'}.")
    say(f"The settings are in {settings.data / 'settings.env'}.")
    if not is_loopback(url.hostname or ""):
        ports = " and ".join(map(str, sorted({80, url.port or 443})))
        say(f"{url.hostname} must lead to this machine, with the ports {ports} open.")
    if not installation.in_compose:
        _say_what_is_replaced(settings)
    say("\nNow run:\n")
    for command in installation.commands():
        click.echo(f"  {command}")
    say("\nThen sign in within 30 minutes, or later by your address on the front page:\n")
    click.echo(f"  {link}")


def _say_what_is_replaced(settings: Settings) -> None:
    if settings.data != data_folder({}):
        say("Give every other `pbem` command the same PBEM_DATA.")
    if served := other_site(settings.data):
        say(f"Warning: the commands below take the site in {served} offline.")
    say("\nThe last command replaces Caddy's file. If this machine serves other sites,")
    say("leave it out, and add what the new Caddyfile says to your proxy by hand.")
