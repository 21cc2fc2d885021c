"""The one way in which a view changes anything: a plain function under `action`.

    @blueprint.post("/s/<token>/notes")
    @action(seat_holder, page=show, one_match=True)
    def save_notes(access: SeatAccess) -> str:
        keep_notes(access.seat, NotesForm.read().notes.data)
        return _("Saved.")

Each form that we show has a random id, so a repeat of it can be told from a new act. What the
function returns, its outcome, is stored for a week as the form's receipt. A repeat does nothing,
and is answered from that. So an outcome is JSON, and holds no link, key or address.
"""

import hashlib
import inspect
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, Concatenate, TypeVar

from flask import current_app, flash, make_response, request
from werkzeug.datastructures import FileStorage

from pbem.db.once import add_receipt, find_receipt
from pbem.db.tables import FormReceipt
from pbem.db.tokens import BadLinkError
from pbem.errors import NotFoundError, RefusedError
from pbem.gamekit.moves import RuleError
from pbem.language import _, speak
from pbem.web.actors import link_purpose
from pbem.web.cookies import keep_sign_in_as_it_is
from pbem.web.current import db, site, writing
from pbem.web.guards import is_from_own_page
from pbem.web.responses import Page, keep_for_page, message_page, refusal_status, see_other

Actor = TypeVar("Actor")
Outcome = TypeVar("Outcome")
View = Callable[..., Page]


def action(
    actor: Callable[..., Actor],
    *,
    page: View | None = None,
    then: Callable[Concatenate[Outcome, ...], Page] | None = None,
    prepare: Callable[Concatenate[Actor, ...], object] | None = None,
    one_match: bool = False,
) -> Callable[[Callable[Concatenate[Actor, ...], Outcome]], View]:
    """Make a view of a function that acts once, in one transaction, and returns its outcome.

    The function, and each of those below, also gets the route's variables that it names.

    actor: finds who acts, in the transaction, for the first argument. If it takes a `token`, the
        link is the credential. Any other form must pass the CSRF check.
    page: the view that has the form. After a refusal nothing has changed, and it is shown with
        the reason and with what was typed. Without one, the reason gets a page of its own.
    then: answers from the outcome, after the commit. Without it, the outcome is a message or
        None, and the browser goes back to `page`.
    prepare: does slow work before any lock is taken. It gets the actor, and its result is the
        second argument. If that is None, `page` is shown as a preview and nothing is done.
    one_match: only the match of the link's seat changes, so the rest of the site need not wait.
    """

    def decorate(act: Callable[..., Outcome]) -> View:
        steps = _Action(act, actor, page, then, prepare, one_match)
        return wraps(act)(lambda **_route: steps.respond())

    return decorate


def on_its_own_page(outcome: tuple[str, str]) -> Page:
    """Answer an action whose outcome is a heading and a text."""
    return message_page(*outcome)


def new_form_id() -> str:
    return secrets.token_urlsafe(16)


@dataclass(frozen=True)
class _Action:
    act: Callable[..., object]
    actor: Callable[..., object]
    page: View | None
    then: View | None
    prepare: Callable[..., object] | None
    one_match: bool

    def respond(self) -> Page:
        try:
            return self._check_and_act()
        except (BadLinkError, NotFoundError):
            raise  # No change to the form would help.
        except (RefusedError, RuleError) as error:
            if self.page is None:
                raise
            return _refusal_page(error, self.page)

    def _check_and_act(self) -> Page:
        key = _receipt_key()
        if "token" in _parameters(self.actor):
            _numbers_of_link()  # A forged link gets no further, and so takes no lock.
        elif not is_from_own_page():
            return self._answer_stale_form(key)
        if self.prepare is None:
            return self._act_once(key)
        # A repeat must get its first answer, though what was typed may mean nothing by now.
        if receipt := _receipt(key):
            return self._answer_repeat(receipt)
        prepared = _call(self.prepare, _call(self.actor))
        if prepared is None and self.page:
            return _call(self.page)
        return self._act_once(key, prepared)

    def _act_once(self, key: str | None, *prepared: object) -> Page:
        with writing(seat_id=_numbers_of_link()[0] if self.one_match else None):
            receipt = _receipt(key)
            if receipt is None:
                outcome = _call(self.act, _call(self.actor), *prepared)
                if key:
                    form = _digest(request.path, request.form["form_id"])
                    add_receipt(db(), key, form, {"outcome": outcome}, site().now())
        return self._answer_repeat(receipt) if receipt else self._answer(outcome)

    def _answer(self, outcome: Any) -> Page:
        if self.then:
            return _call(self.then, outcome)
        if outcome:
            flash(outcome)
        assert self.page is not None
        return see_other(_endpoint_of(self.page), **_route_values(self.page))

    def _answer_repeat(self, receipt: FormReceipt) -> Page:
        speak(receipt.language)
        if isinstance(receipt.result, dict):
            return self._answer(receipt.result["outcome"])
        # A receipt from before an upgrade tells only that its form has acted.
        return message_page(_("You have sent that form already"), _("Nothing more was changed."))

    def _answer_stale_form(self, key: str | None) -> Page:
        """Signing in or out renews the cookie, and a second tap must still land with the first."""
        if receipt := _receipt(key):
            keep_sign_in_as_it_is()  # The first answer has seen to it, or this is another browser.
            return self._answer_repeat(receipt)
        advice = _(
            "Nothing was changed. Go back, reload the page and try again. Cookies must be on."
        )
        return message_page(_("That form has gone stale"), advice, 400)


def _refusal_page(error: Exception, page: View) -> Page:
    keep_for_page(error=error)
    response = make_response(_call(page))
    if response.location:
        flash(str(error))
    elif response.status_code == 200:
        response.status_code = refusal_status(error)
    return response


def _call(function: Callable[..., Outcome], *arguments: object) -> Outcome:
    return function(*arguments, **_route_values(function))


def _route_values(function: Callable[..., object]) -> dict[str, Any]:
    """Return those of the route's variables that the function has a parameter for."""
    wanted = _parameters(function)
    return {name: value for name, value in (request.view_args or {}).items() if name in wanted}


@cache
def _parameters(function: Callable[..., object]) -> list[str]:
    return list(inspect.signature(function).parameters)


def _endpoint_of(page: View) -> str:
    return next(endpoint for endpoint, view in current_app.view_functions.items() if view is page)


def _numbers_of_link() -> tuple[int, ...]:
    return site().signer.numbers(link_purpose(), (request.view_args or {})["token"])


def _receipt(key: str | None) -> FormReceipt | None:
    return find_receipt(db(), key) if key else None


def _receipt_key() -> str | None:
    """Return None for a post without an id. Other entries on the same page are another act."""
    if not request.form.get("form_id"):
        return None
    files = [_digest_of(upload) for upload in request.files.values()]
    return _digest(request.path, sorted(request.form.lists()), files)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _digest_of(upload: FileStorage) -> str:
    upload.stream.seek(0)
    digest = hashlib.sha256(upload.stream.read()).hexdigest()
    upload.stream.seek(0)
    return digest
