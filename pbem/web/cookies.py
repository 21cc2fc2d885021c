"""Whom a browser's cookie names: the player who is signed in, and who else has read mail in it."""

from flask import g, session

from pbem.db.tables import Player
from pbem.web.current import db, has_database

Cookie = tuple[int, int, str]


def cookie_for(player: Player) -> Cookie:
    """Return what a cookie says of a player. So voiding links also signs out other devices."""
    return player.id, player.link_generation, player.nonce


def current_player() -> Player | None:
    """Return whoever is signed in."""
    return _player_named("player")


def is_signed_in(player: Player) -> bool:
    visitor = current_player()
    return visitor is not None and visitor.id == player.id


def current_reader() -> Player | None:
    """Return whoever last opened a link from their own mail in this browser."""
    return _player_named("reader")


def names_anyone() -> bool:
    return "player" in session or "reader" in session


def remember_reader(player: Player) -> None:
    """Note that this browser has opened a link from the player's own mail."""
    if tuple(session.get("reader", ())) != cookie_for(player):
        session["reader"] = cookie_for(player)


def sign_browser_in(cookie: Cookie) -> None:
    if "keeps_sign_in" not in g:
        session["player"], session.permanent = cookie, True
        session.pop("csrf", None)


def sign_browser_out() -> None:
    if "keeps_sign_in" not in g:
        session.clear()


def keep_sign_in_as_it_is() -> None:
    """Let nothing in the rest of this request sign the browser in or out."""
    g.keeps_sign_in = True


def _player_named(key: str) -> Player | None:
    if key not in session or not has_database():
        return None
    player = db().get(Player, session[key][0])
    db().info[key] = player  # A session forgets a row that nothing refers to, and loads it anew.
    if player and not player.banned and tuple(session[key]) == cookie_for(player):
        return player
    return None
