"""The language of a page: its player's own, else the one asked for, else the browser's."""

from flask import Blueprint, request, session

from pbem.db.tables import Player
from pbem.language import DEFAULT_LANGUAGE, LANGUAGES, current_language, speak
from pbem.web.cookies import current_player

blueprint = Blueprint("languages", __name__)


@blueprint.before_app_request
def choose_language() -> None:
    if request.endpoint == "static" or request.path.startswith("/api/"):
        return
    asked = request.args.get("lang", "")
    # A lesson stores nothing, and keeps the language in its links.
    if asked in LANGUAGES and request.endpoint != "learning.lesson":
        session["language"] = asked
    speak(asked if asked in LANGUAGES else _visitor_language())
    # An action switches when it finds its actor, and a link's page when it has read the link.
    is_known_later = request.method == "POST" or "token" in (request.view_args or ())
    if not is_known_later and (player := current_player()):
        speak_for(player)


@blueprint.teardown_app_request
def reset_language(_error: BaseException | None) -> None:
    speak(DEFAULT_LANGUAGE)


@blueprint.app_context_processor
def language_context() -> dict[str, object]:
    return {"languages": LANGUAGES, "language": current_language()}


def speak_for(player: Player) -> Player:
    """Switch to the player's language, and return the player.

    The cookie remembers it, for the pages that do not ask who their reader is.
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
