"""Time zones by their cities, in the reader's language."""

from functools import cache
from zoneinfo import ZoneInfo

from babel.dates import get_timezone_location

from pbem.language import N_, _, current_language, locale
from pbem.players.profiles import all_zones
from pbem.text.plain import normalised

_AREAS = {
    "Europe": N_("Europe"),
    "Africa": N_("Africa"),
    "America": N_("The Americas"),
    "Asia": N_("Asia"),
    "Australia": N_("Australia"),
    "Atlantic": N_("Atlantic Ocean"),
    "Indian": N_("Indian Ocean"),
    "Pacific": N_("Pacific Ocean"),
    "Antarctica": N_("Antarctica"),
}


def zone_text(zone: str) -> str:
    """Return a zone as it follows a time, such as `Vienna time` or `UTC`."""
    return _("%(city)s time", city=city_of(zone)) if _area_of(zone) else zone


def city_of(zone: str) -> str:
    return get_timezone_location(ZoneInfo(zone), locale(), return_city=True)


def zone_options(chosen: str) -> dict[str, dict[str, list[str]]]:
    """Return the cities that a profile's form offers, by area, each with the names of its zone."""
    others = {zone for zone in {"UTC", chosen} & all_zones() if not _area_of(zone)}
    elsewhere = {zone: [zone] for zone in sorted(others)}
    return {**_cities_by_area(current_language()), _("Elsewhere"): elsewhere}


@cache
def _cities_by_area(_language: str) -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = {_(name): {} for name in _AREAS.values()}
    cities = {zone: city_of(zone) for zone in sorted(filter(_area_of, all_zones()))}
    for zone in sorted(cities, key=lambda zone: (normalised("NFKD", cities[zone]), _is_old(zone))):
        found[_area_of(zone)].setdefault(cities[zone], []).append(zone)
    return found


def _area_of(zone: str) -> str:
    return _(_AREAS.get(zone.partition("/")[0], ""))


def _is_old(zone: str) -> bool:
    """Return whether it is a zone's former name, which some browsers still give."""
    city = get_timezone_location(ZoneInfo(zone), "en", return_city=True)
    return not zone.endswith(city.replace(" ", "_"))
