"""What players call the territories and the amounts."""

from fractions import Fraction

from pbem.language import N_, _, ngettext, percent_text

_TERRITORIES = {
    "alaska": N_("Alaska"),
    "nunavut": N_("Nunavut"),
    "alberta": N_("Alberta"),
    "quebec": N_("Quebec"),
    "greenland": N_("Greenland"),
    "california": N_("California"),
    "texas": N_("Texas"),
    "virginia": N_("Virginia"),
    "mexico": N_("Mexico"),
    "colombia": N_("Colombia"),
    "peru": N_("Peru"),
    "brazil": N_("Brazil"),
    "argentina": N_("Argentina"),
    "iceland": N_("Iceland"),
    "britain": N_("Britain"),
    "scandinavia": N_("Scandinavia"),
    "iberia": N_("Iberia"),
    "france": N_("France"),
    "baltic": N_("Baltic"),
    "italy": N_("Italy"),
    "balkans": N_("Balkans"),
    "ukraine": N_("Ukraine"),
    "russia": N_("Russia"),
    "siberia": N_("Siberia"),
    "kamchatka": N_("Kamchatka"),
    "arabia": N_("Arabia"),
    "persia": N_("Persia"),
    "steppe": N_("Steppe"),
    "india": N_("India"),
    "china": N_("China"),
    "korea": N_("Korea"),
    "japan": N_("Japan"),
    "mekong": N_("Mekong"),
    "borneo": N_("Borneo"),
    "australia": N_("Australia"),
    "sahara": N_("Sahara"),
    "nile": N_("Nile"),
    "guinea": N_("Guinea"),
    "congo": N_("Congo"),
    "kenya": N_("Kenya"),
    "kalahari": N_("Kalahari"),
    "madagascar": N_("Madagascar"),
}
_FINEST = Fraction(1, 1000)


def territory_name(key: str) -> str:
    """Return the translated name. Names from a record's own map are returned as they are."""
    return _(_TERRITORIES[key]) if key in _TERRITORIES else key


def units(count: int) -> str:
    return ngettext("%(num)d unit", "%(num)d units", count)


def territories(count: int) -> str:
    return ngettext("%(num)d territory", "%(num)d territories", count)


def percent(chance: Fraction) -> str:
    """Return the chance to a tenth of a percent, never rounded to 0% or 100%."""
    if 0 < chance < _FINEST:
        return _("under %(percent)s", percent=percent(_FINEST))
    if 0 < 1 - chance < _FINEST:
        return _("over %(percent)s", percent=percent(1 - _FINEST))
    return percent_text(float(round(chance, 3)))
