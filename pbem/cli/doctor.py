"""`pbem doctor`"""

from collections.abc import Iterator
from datetime import timedelta

import click

from pbem.cli.startup import command_site
from pbem.mail.doctor import connections as checks
from pbem.mail.doctor.dns_records import Finding, Verdict, check_domain, nameserver_at
from pbem.site import Site
from pbem.text.plain import one_line
from pbem.times import parse_duration


@click.command()
@click.option("--send", is_flag=True, help="Send a test mail, and wait for it to come back.")
@click.option("--wait", default="2m", show_default=True, help="How long to wait for it.")
@click.option("--dkim-selector", "selectors", multiple=True, help="Else the usual ones are tried.")
@click.option("--nameserver", metavar="IP[:PORT]", help="Ask this one, and not the system's.")
def doctor(send: bool, wait: str, selectors: tuple[str, ...], nameserver: str | None) -> int:
    """Test the settings, and say how to mend what fails."""
    patience, resolver = parse_duration(wait), nameserver_at(nameserver)
    site, failed = command_site(), False
    for finding in _findings(site, selectors, resolver, patience if send else None):
        click.echo(f"{finding.verdict:8}{finding.topic}: {one_line(finding.text)}")
        failed |= finding.verdict is Verdict.FAILED
    return int(failed)


def _findings(
    site: Site, selectors: tuple[str, ...], resolver: tuple[str, int] | None, wait: timedelta | None
) -> Iterator[Finding]:
    """Yield each finding as soon as it is known. A test mail is sent only with a time to `wait`."""
    yield from checks.check_connections(site)
    if site.settings.smtp:
        yield from check_domain(site.settings.mail_from.domain, selectors, resolver)
    if wait:
        yield checks.round_trip(site, wait.total_seconds())
