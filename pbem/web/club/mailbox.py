"""The built-in mailbox in the browser. It exists only while no SMTP server is set."""

import hmac
import re

from flask import Blueprint, Response, abort, render_template, request, url_for
from markupsafe import Markup, escape

from pbem.db.tables import MailboxMessage, Player
from pbem.errors import RefusedError
from pbem.games import all_games
from pbem.language import LANGUAGES, _, speak
from pbem.mail.incoming.receiving import receive
from pbem.mail.outgoing.mailbox import OpenedMessage, mailbox_key, newest_messages, reply_to
from pbem.mail.outgoing.outbox import send_due
from pbem.matches.starting import site_is_empty, start_first_match
from pbem.web.actions import action
from pbem.web.actors import anyone
from pbem.web.cookies import Cookie, cookie_for, sign_browser_in
from pbem.web.current import db, site
from pbem.web.forms import Form, Text
from pbem.web.responses import Page, see_other

blueprint = Blueprint("mailbox", __name__, url_prefix="/mailbox/<key>")
# A mail has inline styles. Like a mail program, we allow those and run nothing.
_MAIL_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; frame-ancestors 'self'"
)
_MESSAGE = "/<int(max=2147483647):message_id>"


class FirstMatchForm(Form):
    game = Text()
    name = Text()
    zone = Text("UTC")
    language = Text()


class ReplyForm(Form):
    reply = Text()


@blueprint.before_request
def check_key() -> None:
    key = (request.view_args or {})["key"]
    if not hmac.compare_digest(key.encode(), mailbox_key(site()).encode()):
        abort(404)


@blueprint.get("")
def inbox(key: str) -> str:
    messages, empty = newest_messages(db()), site_is_empty(db())
    games = list(all_games().values())
    return render_template(
        "pages/mailbox.html", key=key, messages=messages, empty=empty, games=games
    )


def _to_first_mail(cookie: Cookie, key: str) -> Page:
    sign_browser_in(cookie)
    send_due(site())
    return see_other("mailbox.newest", key=key)


@blueprint.post("")
@action(anyone, page=inbox, then=_to_first_mail)
def try_a_match(_visitor: Player | None) -> Cookie:
    form = FirstMatchForm.read()
    if form.language.data in LANGUAGES:
        speak(form.language.data)
    player = start_first_match(site(), db(), form.game.data, form.name.data, form.zone.data)
    return cookie_for(player)


@blueprint.get("/newest")
def newest(key: str) -> Page:
    """Open the newest mail. After a reply, wait for the next one to the same reader."""
    messages, args = newest_messages(db()), request.args
    if after := args.get("after", type=int):
        readers = [to for n, to, _subject in messages if n == args.get("reader_of", type=int)]
        messages = [one for one in reversed(messages) if one[0] > after and one[1] in readers]
    if not messages:
        return render_template("pages/mailbox_waiting.html", key=key)
    return see_other("mailbox.message", key=key, message_id=messages[0][0])


@blueprint.get(_MESSAGE)
def message(key: str, message_id: int) -> Page:
    stored = _stored(message_id)
    opened = OpenedMessage.of(stored.raw)
    text = _linked(opened.text) if "text" in request.args else None
    return render_template(
        "pages/mailbox_message.html", key=key, message=stored, text=text, opened=opened
    )


def _deliver_reply(outcome: tuple[str, int], key: str, message_id: int) -> Page:
    """A repeat of the form has the same Message-ID, and so acts once."""
    reply_id, newest_id = outcome
    with site().db.reading() as session:
        stored = session.get_one(MailboxMessage, message_id)
    receive(site(), reply_to(stored, ReplyForm.read().reply.data, reply_id))
    send_due(site())
    return see_other("mailbox.newest", key=key, after=newest_id, reader_of=message_id)


@blueprint.post(_MESSAGE)
@action(anyone, page=message, then=_deliver_reply)
def reply(_visitor: Player | None, message_id: int) -> tuple[str, int]:
    if not OpenedMessage.of(_stored(message_id).raw).takes_replies:
        abort(404)
    if not ReplyForm.read().reply.data.strip():
        raise RefusedError(_("Please write something."))
    return site().random_id(12), newest_messages(db())[0][0]


@blueprint.get(f"{_MESSAGE}/html")
def html(key: str, message_id: int) -> Page:
    opened = OpenedMessage.of(_stored(message_id).raw)
    page = opened.html.replace("<head>", '<head><base target="_top">', 1)
    for content_id in opened.pictures:
        source = url_for("mailbox.picture", key=key, message_id=message_id, content_id=content_id)
        page = page.replace(f"cid:{content_id}", source)
    return Response(page, headers={"Content-Security-Policy": _MAIL_POLICY})


@blueprint.get(f"{_MESSAGE}/pictures/<content_id>")
def picture(key: str, message_id: int, content_id: str) -> Page:
    png = OpenedMessage.of(_stored(message_id).raw).pictures.get(content_id) or abort(404)
    return Response(png, mimetype="image/png")


def _stored(message_id: int) -> MailboxMessage:
    return db().get(MailboxMessage, message_id) or abort(404)


def _linked(text: str) -> Markup:
    return Markup(re.sub(r"(?m)^https?://\S+", r'<a href="\g<0>">\g<0></a>', str(escape(text))))
