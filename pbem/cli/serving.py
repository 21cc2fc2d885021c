"""`pbem serve`"""

import socket
import sys
from contextlib import nullcontext
from urllib.parse import unquote, urlsplit

import click

from pbem.cli import http_server
from pbem.cli.listener import listen
from pbem.cli.startup import new_or_existing_site, start_logging, undamaged
from pbem.cli.working import share_one_heap, stop_signal, tick_until, working
from pbem.mail.outgoing.mailbox import mailbox_key
from pbem.settings.formats import is_loopback
from pbem.site import Site
from pbem.web import create_app

host_option = click.option("--host", default="127.0.0.1", show_default=True)
port_option = click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))


@click.command()
@host_option
@port_option
@click.option("--no-worker", is_flag=True, help="Leave deadlines and mail to `pbem worker`.")
def serve(host: str, port: int, no_worker: bool) -> None:
    """Serve the site, and run the worker."""
    start_logging()
    site = undamaged(new_or_existing_site())
    listener = listen(host, port)
    base_url = site.settings.base_url or own_address(host, listener.getsockname()[1])
    site.remember_base_url(base_url)
    serve_site(site, listener, base_url, announcement(site, base_url), with_worker=not no_worker)


def serve_site(
    site: Site, listener: socket.socket, base_url: str, lines: list[str], with_worker: bool = True
) -> None:
    app, stop = create_app(site), stop_signal()
    prefix = unquote(urlsplit(base_url).path, "latin-1")  # As WSGI has it.
    share_one_heap()
    if with_worker:
        # A request lets go of the GIL at each query, and must get it back from the mail's picture.
        # Among requests alone, so many switches would only cost a fifth more CPU.
        sys.setswitchinterval(0.0002)
    with (
        working(site) if with_worker else nullcontext() as running,
        http_server.serving(app, listener, prefix, site.settings.trusted_proxy),
    ):
        for line in lines:
            click.echo(line, err=True)
        tick_until(stop, running)


def announcement(site: Site, base_url: str) -> list[str]:
    settings = site.settings
    lines = [f"pbem is serving {base_url}, with its data in {settings.data}"]
    if settings.smtp is None:
        lines.append(
            "Until you run `pbem setup`, all mail goes to the built-in mailbox. Start here:"
        )
        return [*lines, f"  {base_url}/mailbox/{mailbox_key(site)}"]
    if not is_loopback(settings.smtp.host) and is_loopback(urlsplit(base_url).hostname or ""):
        lines.append(
            f"Warning: mail goes out with links to {base_url}, which nobody else can open. "
            "Set PBEM_BASE_URL to the site's public address."
        )
    if base_url.startswith("https:") and not settings.trusted_proxy:
        lines.append(
            "Set PBEM_TRUSTED_PROXY, or all visitors share the proxy's limit on sign-in mails."
        )
    if not settings.open_signup and not settings.operator:
        lines.append(
            "Sign-up is by invitation. Set PBEM_OPERATOR to your address, to sign in first."
        )
    return lines


def own_address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
