"""What to call a match, and those whom it waits for."""

import zlib
from collections.abc import Sequence
from textwrap import wrap

from pbem.db.tables import League
from pbem.language import _, listed
from pbem.matches.context import MatchContext

_STAR_NAMES = """
Adhara Albireo Alcor Algol Alioth Alkes Almach Alnair Altair Aludra Ankaa Antares Arneb Atlas
Atria Avior Capella Castor Chara Deneb Electra Elnath Enif Furud Gemma Hadar Hamal Izar Kochab
Maia Markab Meissa Menkar Merak Merope Mimosa Mintaka Mira Mirach Mizar Naos Nashira Nekkar Nihal
Nunki Polaris Pollux Porrima Procyon Regulus Rigel Sabik Sadira Saiph Sargas Shaula Sirius Spica
Tarazed Tegmine Thuban Vega Wezen Zaurak
"""
_STARS = _STAR_NAMES.split()
_LONG_NAME, _BRIEF_NAME = 16, 14


def match_title(match: MatchContext, number: int | None) -> str:
    """Return the match's title for one reader, such as `Baron with Ben (Vega 42, Friday Club)`."""
    return "{} ({})".format(*title_parts(match, number))


def title_parts(match: MatchContext, number: int | None) -> tuple[str, str]:
    """Return the match's game and players, and then its own name and its league's."""
    others = (name for seat, name in enumerate(match.names, 1) if seat != number)
    title = _("%(game)s with %(players)s", game=match.game_title, players=listed(others))
    league_id = match.row.league_id
    league = f", {match.session.get_one(League, league_id).name}" if league_id else ""
    return title, short_name(match.id) + league


def short_name(match_id: str) -> str:
    """Return one of 5,760 names, such as `Vega 42`."""
    number, star = divmod(zlib.crc32(match_id.encode()), len(_STARS))
    return f"{_STARS[star]} {10 + number % 90}"


def awaited_names(match: MatchContext) -> str:
    return listed(match.names[number - 1] for number in match.awaited)


def brief_names(names: Sequence[str]) -> tuple[str, ...]:
    """Return the names with long ones cut to their first words, unless two would then be alike."""
    brief = tuple(
        wrap(name, _BRIEF_NAME, break_long_words=False, break_on_hyphens=False)[0]
        if len(name) > _LONG_NAME
        else name
        for name in names
    )
    is_clear = len({name.casefold() for name in (*brief, _("You"))}) > len(names)
    return brief if is_clear else tuple(names)
