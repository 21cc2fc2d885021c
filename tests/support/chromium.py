"""A real browser, and a real server for it to visit."""

import base64
import logging
import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

from tests.support.mail import Received

PHONE = {"width": 375, "height": 667}
DESKTOP = {"width": 1280, "height": 800}
_LOADED = """Promise.allSettled([
  document.fonts.ready,
  ...[...document.images].map(image => (image.loading = "eager") && image.decode()),
])"""


@contextmanager
def launched_chromium():
    names = (
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
    )  # The first is the quickest.
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@contextmanager
def serving(world):
    """The world's links then lead to this server. It must have no PBEM_BASE_URL."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, world.app, threaded=True)
    base_url = f"http://127.0.0.1:{server.port}"
    world.site.remember_base_url(base_url)
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05})
    thread.start()
    try:
        yield base_url
    finally:
        server.shutdown()
        thread.join()


def show(page, sight):
    """A mail, or a page that another browser has fetched with its cookies and forms."""
    if isinstance(sight, Received):
        page.goto("about:blank")
        page.set_content(with_pictures(sight))
        return
    body = sight.response.data
    page.route(sight.url, lambda route: route.fulfill(body=body, content_type="text/html"))
    page.goto(sight.url)
    page.evaluate(_LOADED)
    page.unroute_all()


def with_pictures(mail):
    html = mail.html
    for part in mail.pictures:
        source = f"data:image/png;base64,{base64.b64encode(part.get_content()).decode()}"
        html = html.replace(f"cid:{part['Content-ID'].strip('<>')}", source)
    return html
