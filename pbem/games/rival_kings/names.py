"""What players call the cards, the actions and the amounts."""

from pbem.games.rival_kings import state
from pbem.language import N_, _, ngettext, number_text

_CHARACTERS = {
    "A": N_("Regent"),
    "B": N_("Duchess"),
    "C": N_("Bishop"),
    "D": N_("Marshal"),
    "E": N_("Envoy"),
    "F": N_("Merchant"),
}
_ACTIONS = {
    "glove": N_("drop a marker"),
    "fist": N_("give a marker"),
    "coins": N_("take coins"),
    "recruit": N_("recruit"),
    "build": N_("build"),
}
_COLOURS = {"red": N_("red"), "blue": N_("blue"), "green": N_("green"), "yellow": N_("yellow")}
_SUBJECTS = {
    "guard": (N_("guard"), N_("Attackers cannot steal your actions")),
    "mercenary": (N_("mercenary"), N_("Earns 1 coin for each of your markers")),
    "herald": (N_("herald"), N_("Subjects cost you 1 less")),
    "captain": (N_("captain"), N_("Recruits one more subject")),
    "hermit": (N_("hermit"), N_("Puts a stack’s top card at the bottom")),
    "monk": (N_("monk"), N_("Drops one of your markers")),
    "judge": (N_("judge"), N_("No marker for playing an equal rank")),
    "abbot": (N_("abbot"), N_("Drops two of your markers")),
    "farmer": (N_("farmer"), N_("Earns 1 coin")),
    "mason": (N_("mason"), N_("Buildings cost you 1 less")),
    "miller": (N_("miller"), N_("Earns 1 coin for each colour you have built")),
    "architect": (N_("architect"), N_("Builds one more building")),
    "pickpocket": (N_("pickpocket"), N_("Takes 1 coin from another player")),
    "jester": (N_("jester"), N_("Gives a marker to another player")),
    "trader": (N_("trader"), N_("Swaps a building with another player")),
    "treasurer": (N_("treasurer"), N_("Takes the coins under a stack")),
}
_BUILDINGS = {
    "watchtower": N_("watchtower"),
    "barracks": N_("barracks"),
    "gatehouse": N_("gatehouse"),
    "fortress": N_("fortress"),
    "shrine": N_("shrine"),
    "chapel": N_("chapel"),
    "courthouse": N_("courthouse"),
    "abbey": N_("abbey"),
    "farm": N_("farm"),
    "quarry": N_("quarry"),
    "mill": N_("mill"),
    "guildhall": N_("guildhall"),
    "tavern": N_("tavern"),
    "theatre": N_("theatre"),
    "market": N_("market"),
    "mint": N_("mint"),
}
_PLACES = {
    "S1": N_("left subject stack"),
    "S2": N_("right subject stack"),
    "B1": N_("left building stack"),
    "B2": N_("right building stack"),
}


def character(card: str) -> str:
    return _(_CHARACTERS[state.character(card).rank])


def ranked(card: str) -> str:
    """Return a character's name with its rank, such as `Duchess (B)`."""
    return f"{character(card)} ({state.character(card).rank})"


def action(key: str) -> str:
    return _(_ACTIONS[key])


def actions(keys: tuple[str, ...]) -> str:
    return ", ".join(map(action, keys))


def card(key: str) -> str:
    return _(_SUBJECTS[key][0] if key in _SUBJECTS else _BUILDINGS[key])


def place(stack: str) -> str:
    """Return a stack's name by where it lies, which holds whatever is on top."""
    return _(_PLACES[stack])


def sided(stack: str, top: str) -> str:
    """Return the top card's name with its side, such as `left fortress`."""
    if stack < state.NEIGHBOUR[stack]:
        return _("left %(card)s", card=card(top))
    return _("right %(card)s", card=card(top))


def stack(key: str, top: str | None, neighbour_top: str | None) -> str:
    """Return the shortest name that tells a stack from the others: mostly its top card's."""
    if top is None:
        return place(key)
    return sided(key, top) if top == neighbour_top else card(top)


def ability(subject: str) -> str:
    return _(_SUBJECTS[subject][1])


def colour(key: str) -> str:
    return _(_COLOURS[state.KIND_OF[key].colour])


def partner(key: str) -> str:
    """Return the name of the card that makes a perfect set with this one."""
    kind = state.KIND_OF[key]
    return card(kind.building if key == kind.subject else kind.subject)


def coins(count: int) -> str:
    return ngettext("%(num)d coin", "%(num)d coins", count)


def markers(count: int) -> str:
    return ngettext("%(num)d marker", "%(num)d markers", count)


def points(count: int) -> str:
    return ngettext("%(count)s point", "%(count)s points", abs(count), count=number_text(count))
