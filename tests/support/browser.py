"""A browser without JavaScript: it follows links and submits forms."""

import re
from functools import cached_property
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

from tests.support.labels import labelled

# A page can have hundreds of other zones and of wordless shapes, which take long to parse.
_UNREAD = re.compile(
    r'<option value="[A-Z]\w+/[^"]+"( data-names="[^"]+")?>[^<]*</option>'
    r"|<(?:rect|circle|path) [^<>]*/>"
)


class Browser:
    def __init__(self, app, base_url, language):
        self.client = app.test_client()
        self.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = language
        self.base_url = base_url

    def twin(self, app):
        """A browser with the same cookie, as a second tap sends it, that reaches this app."""
        twin = Browser(app, self.base_url, self.client.environ_base["HTTP_ACCEPT_LANGUAGE"])
        host = urlsplit(self.base_url).hostname
        if cookie := self.client.get_cookie("pbem", host):
            twin.client.set_cookie("pbem", cookie.value, domain=host)
        return twin

    def open(self, url):
        return Page(self, self.client.get(urljoin(self.base_url, url), follow_redirects=True))

    def post(self, url, data=None):
        url = urljoin(self.base_url, url)
        return Page(self, self.client.post(url, data=data, follow_redirects=True))


class Page:
    def __init__(self, browser, response):
        self.browser = browser
        self.response = response
        self.status = response.status_code
        self.url = response.request.url

    @cached_property
    def soup(self):
        return BeautifulSoup(_UNREAD.sub("", self.response.text), "html.parser")

    @cached_property
    def text(self):
        return " ".join(self.soup.get_text(" ").split())

    @property
    def markup(self):
        """Without the forms' ids, which are new each time."""
        return re.sub(r'name="form_id" value="[^"]+"', "", self.response.text)

    @property
    def heading(self):
        return self.soup.h1.get_text()

    @property
    def error(self):
        alert = self.soup.find(role="alert")
        return alert and alert.get_text()

    @property
    def moves(self):
        """Every move that a form offers."""
        offered = self.soup.select("button[name=move], select[name=move] option")
        return list(dict.fromkeys(tag["value"] for tag in offered if tag["value"]))

    def link(self, label):
        return urljoin(self.url, labelled(self.soup, "a", label)["href"])

    def follow(self, label):
        return self.browser.open(self.link(label))

    def value(self, name):
        return _value(self.soup.select_one(f"[name={name}]"))

    def press(self, label="", /, **typed):
        return self._submit(labelled(self.soup, "button", label), typed)

    def filled(self, label="", /, **typed):
        """The address and the data that pressing this button would post."""
        return self._filled(labelled(self.soup, "button", label), typed)

    def play(self, move):
        if button := self.soup.find("button", attrs={"name": "move", "value": move}):
            return self._submit(button, {})
        form = self.soup.find("option", value=move).find_parent("form")
        return self._submit(form.button, {"move": move})

    def _submit(self, button, typed):
        return self.browser.post(*self._filled(button, typed))

    def _filled(self, button, typed):
        form = button.find_parent("form")
        data = MultiDict()
        for field in form.select("input[name], select[name], textarea[name]"):
            if field.get("type") not in ("radio", "checkbox", "file") or field.has_attr("checked"):
                data.add(field["name"], _value(field))
        if button.get("name"):
            data.add(button["name"], button["value"])
        for name, value in typed.items():
            data.setlist(name, value if isinstance(value, list) else [value])
        return urljoin(self.url, button.get("formaction") or form.get("action", "")), data


def _value(field):
    if field.name == "select":
        return (field.find("option", selected=True) or field.option)["value"]
    if field.name == "textarea":
        return field.get_text()
    return field.get("value", "on" if field.get("type") == "checkbox" else "")
