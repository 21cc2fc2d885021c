"""The language of a page: its player's own, else the one asked for, else the browser's."""

from flask import Blueprint, request, session

from pbem.language import DEFAULT_LANGUAGE, LANGUAGES, current_language, speak
from pbem.store.tables import Player
from pbem.web.current import current_player

blueprint = Blueprint("languages", __name__)


@blueprint.before_app_request
def choose() -> None:
    if request.endpoint == "static" or request.path.startswith("/api/"):
        return
    if request.args.get("lang") in LANGUAGES:
        session["language"] = request.args["lang"]
    speak(_visitor_language())
    # A signed link's page switches to its holder's language later, once the token is read.
    if "token" not in (request.view_args or ()) and (player := current_player()):
        speak(player.language)


@blueprint.teardown_app_request
def forget(_error: BaseException | None) -> None:
    speak(DEFAULT_LANGUAGE)


@blueprint.app_context_processor
def offer() -> dict[str, object]:
    return {"languages": LANGUAGES, "language": current_language()}


def speak_for(player: Player) -> Player:
    """Switch to the player's language, and return the player.

    The cookie remembers it for the rules and the other public pages that they go on to.
    """
    asked = request.args.get("lang", "")
    # A new player only inherited the host's language, so let them choose another.
    language = asked if asked in LANGUAGES and not player.introduced else player.language
    speak(language)
    if language != _visitor_language():
        session["language"] = language
    return player


def _visitor_language() -> str:
    # Werkzeug would prefer a later `en` to a first `de-AT`.
    wanted = (tag.lower()[:2] for tag, quality in request.accept_languages if quality)
    return next(
        (tag for tag in (session.get("language"), *wanted) if tag in LANGUAGES), DEFAULT_LANGUAGE
    )
