"""`pbem doctor`"""

from ipaddress import ip_address
from itertools import chain
from urllib.parse import urlsplit

import click

from pbem.cli.startup import command_site
from pbem.errors import RefusedError
from pbem.mail.doctor import connections as checks
from pbem.mail.doctor.dns_records import Verdict, check_domain
from pbem.text.plain import one_line
from pbem.times import parse_duration


@click.command()
@click.option("--send", is_flag=True, help="Send a test mail, and wait for it to come back.")
@click.option("--wait", default="2m", show_default=True, help="How long to wait for it.")
@click.option("--dkim-selector", "selectors", multiple=True, help="Else the usual ones are tried.")
@click.option("--nameserver", metavar="IP[:PORT]", help="Ask this one, and not the system's.")
def doctor(send: bool, wait: str, selectors: tuple[str, ...], nameserver: str | None) -> int:
    """Test the settings, and say how to mend what fails."""
    patience, resolver = parse_duration(wait), _resolver(nameserver) if nameserver else None
    site, failed = command_site(), False
    settings = site.settings
    findings = chain(
        checks.check_connections(site),
        check_domain(settings.mail_from.domain, selectors, resolver) if settings.smtp else (),
        (checks.round_trip(site, patience.total_seconds()) for _once in range(send)),
    )
    for finding in findings:
        click.echo(f"{finding.verdict:8}{finding.topic}: {one_line(finding.text)}")
        failed |= finding.verdict is Verdict.FAILED
    return int(failed)


def _resolver(text: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//[{text}]" if text.count(":") > 1 else f"//{text}")
        return str(ip_address(parts.hostname or "")), parts.port or 53
    except ValueError:
        raise RefusedError(f"“{text}” is not a nameserver: give its IP address") from None
