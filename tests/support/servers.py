"""Real `pbem` processes, and a plain client for them."""

import http.client
import json
import os
import subprocess
import sys
from contextlib import closing, suppress
from urllib.parse import urlencode

from tests.support.commands import ROOT, eventually
from tests.support.mail import free_port


class Process:
    def __init__(self, environment, *arguments, log=subprocess.DEVNULL):
        self._command = [sys.executable, *map(str, arguments)]
        self._environment, self._log = {**os.environ, **environment}, log
        self.start()

    def start(self):
        self.child = subprocess.Popen(
            self._command, cwd=ROOT, env=self._environment, stderr=self._log
        )

    def kill(self):
        self.child.kill()
        self.child.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.kill()


class Server(Process):
    def __init__(self, environment, *flags, program=("-m", "pbem", "serve"), **options):
        self.port = free_port()
        super().__init__(environment, *program, "--port", self.port, *flags, **options)

    def ready(self):
        eventually(lambda: self.ask("GET", "/healthz")[0] or self.child.poll() is not None)
        assert self.child.returncode is None, "the server has ended"
        return self

    def ask(self, method, path, body=None, token=""):
        """The status and the answer. A status of 0 means that none came."""
        headers = {"Authorization": f"Bearer {token}"}
        return self._request(method, path, body and json.dumps(body), headers)

    def browse(self, path, cookie, form=None):
        """Like `ask`, as a browser that follows no redirect."""
        headers = {"Cookie": f"pbem={cookie}", "Content-Type": "application/x-www-form-urlencoded"}
        return self._request("POST" if form else "GET", path, form and urlencode(form), headers)

    def _request(self, *request):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        with closing(connection), suppress(OSError, http.client.HTTPException):
            connection.request(*request)
            answer = connection.getresponse()
            is_json = answer.headers.get_content_type() == "application/json"
            return answer.status, json.load(answer) if is_json else answer.read().decode()
        return 0, None
