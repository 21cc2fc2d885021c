"""The one way in which a view changes anything.

A view hands over its act as a function, and builds its answer from the result. The act runs in one
transaction, with whoever acts locked and checked first. Each form that we show has a random id, so
a repeat of it can be told from a new act: it gets the first one's result, and does nothing.

A result is stored as JSON for a week. It must hold no link, key or address.
"""

import hashlib
import secrets
from collections.abc import Callable
from typing import TypeVar

from flask import abort, g, request
from sqlmodel import Session
from werkzeug.datastructures import FileStorage

from pbem.language import speak
from pbem.matches.access import SeatAccess, open_seat
from pbem.matches.transaction import transaction
from pbem.store.once import add_receipt, find_receipt
from pbem.store.tables import Player
from pbem.store.tokens import Purpose
from pbem.web.actors import claim_of
from pbem.web.current import player_of_cookie, see_other, site
from pbem.web.languages import speak_for

Result = TypeVar("Result")


def write(act: Callable[[Session], Result]) -> Result:
    """Run the act, once for each form. Afterwards the bots play and the mail goes out."""
    key = _receipt_key()
    with transaction(site()) as db:
        if key and (receipt := find_receipt(db, key)):
            speak(receipt.language)
            result: Result = receipt.result
            return result
        if "only_a_repeat" in g:
            abort(400)
        result = act(db)
        if key:
            add_receipt(db, key, result, site().now())
    return result


def write_as_player(act: Callable[[Session, Player], Result]) -> Result:
    """Like `write`, for whoever is signed in. Anyone else is sent to sign in."""

    def as_player(db: Session) -> Result:
        return act(db, player_of_cookie(db) or abort(see_other("sign_in.sign_in_form")))

    return write(as_player)


def write_as_holder(
    purpose: Purpose, token: str, act: Callable[[Session, Player], Result]
) -> Result:
    """Like `write`, for the holder of a link that opens no seat."""
    return write(lambda db: act(db, claim_of(db, purpose, token).holder))


def edit_seat(purpose: Purpose, token: str, act: Callable[[SeatAccess], Result]) -> Result:
    """Like `write`, for the holder of a link to a seat. Its match is locked too."""

    def at_seat(db: Session) -> Result:
        access = open_seat(site(), db, purpose, token)
        speak_for(access.player)
        return act(access)

    return write(at_seat)


def new_form_id() -> str:
    return secrets.token_urlsafe(16)


def is_repeat() -> bool:
    """Return whether this very form has already acted."""
    if key := _receipt_key():
        with site().db.reading() as db:
            return find_receipt(db, key) is not None
    return False


def _receipt_key() -> str | None:
    """Return None for a post without an id. Other entries on the same page are another act."""
    if request.blueprint == "api" or not request.form.get("form_id"):
        return None
    files = [_digest_of(upload) for upload in request.files.values()]
    posted = request.path, sorted(request.form.lists()), files
    return hashlib.sha256(ascii(posted).encode()).hexdigest()[:32]


def _digest_of(upload: FileStorage) -> str:
    upload.stream.seek(0)
    digest = hashlib.sha256(upload.stream.read()).hexdigest()
    upload.stream.seek(0)
    return digest
