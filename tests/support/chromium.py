"""A real browser, and a real server for it to visit."""

import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

PHONE = {"width": 375, "height": 720}
DESKTOP = {"width": 1280, "height": 800}


@contextmanager
def launched_chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@contextmanager
def serving(world):
    """The world's links then lead to this server. It must have no PBEM_BASE_URL."""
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
