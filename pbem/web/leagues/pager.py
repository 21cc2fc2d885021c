"""The query fields that choose a season, a division and the page of each long list."""

from collections.abc import Sequence

from flask import request, url_for

from pbem.db.paging import Item, Paged, page_of
from pbem.db.tables import Division, Season
from pbem.leagues.context import LeagueContext
from pbem.leagues.division import DivisionContext
from pbem.web.current import query_number

_WIDEST_FIRST = ("player", "season", "division")


def asked_page(
    items: Sequence[Item], field: str, size: int, showing: Item | None = None
) -> Paged[Item]:
    """Return the page that the query's field asks for, else that with `showing`, else the first."""
    index = next((index for index, item in enumerate(items) if item is showing), 0)
    return page_of(items, query_number(field, index // size + 1), size)


def asked_division(
    league: LeagueContext, season: Season, default_level: int = 1
) -> tuple[DivisionContext, Paged[int]]:
    """Return the division that the query asks for, and its level as a page among all levels."""
    levels = range(1, league.lowest_level(season) + 1)
    paged = page_of(levels, query_number("division", default_level), 1)
    (division,) = league.divisions(season, Division.level == paged.number)
    return division, paged


def kept_fields(field: str) -> dict[str, int | str]:
    """Return the part of the query that still holds when this field changes."""
    wider = _WIDEST_FIRST[: _WIDEST_FIRST.index(field)] if field in _WIDEST_FIRST else _WIDEST_FIRST
    search = {name: text for name in ("find", "only") if (text := request.args.get(name))}
    return {**search, **{name: number for name in wider if (number := query_number(name, 0))}}


def page_url(field: str, number: int | None) -> str:
    """Return this page's address with the field changed, at the part that has the field's name."""
    values = {**(request.view_args or {}), **kept_fields(field), field: number}
    return url_for(request.endpoint or "", **values, _anchor=None if field == "season" else field)
