"""Moves in words: a button's label, and what will come of pressing it."""

from pbem.gamekit.moves import Event, Move
from pbem.gamekit.voice import Voice
from pbem.games.baron import events, names
from pbem.games.baron.foresight import foresee
from pbem.games.baron.founding import honour_changes
from pbem.games.baron.pieces import LOWEST_HONOUR, PRICES
from pbem.games.baron.view import View
from pbem.language import _, listed, ngettext


def explain(view: View, move: Move, voice: Voice) -> str:
    if move.verb != "take":
        return outline(move, voice)
    slot = int(move.args[0]) - 1
    tile, price = names.valued(view.display[slot]), names.price(PRICES[slot])
    return _("Take the %(tile)s: %(price)s", tile=tile, price=price)


def outline(move: Move, voice: Voice) -> str:
    match move.verb, move.args:
        case "take", (slot,):
            return _("Take tile %(number)s on offer", number=slot)
        case "lay", (terrain, cell):
            return _("Lay the %(tile)s at %(cell)s", tile=names.terrain(terrain), cell=cell)
        case "discard", (terrain,):
            return _("Discard the %(tile)s", tile=names.terrain(terrain))
        case "knight", (cell,):
            return _("Place a knight at %(cell)s", cell=cell)
    return _("End your turn without a knight")


def explain_choice(view: View, choice: str, voice: Voice) -> str:
    if choice == "knight":
        return _("Place a knight")
    return _("Lay the %(tile)s", tile=names.valued(choice))


def preview(view: View, move: Move, voice: Voice) -> str:
    if move.verb not in ("lay", "knight"):
        return ""
    cell, (board, happened) = move.args[-1], foresee(view, move)
    bonus = board.bonus(cell) if move.verb == "lay" else 0
    sentences = [_("Earns %(honour)d.", honour=bonus)] if bonus else []
    introduced: set[str] = set()
    sentences += [_outcome(event, voice, introduced) for event in happened]
    changes = honour_changes(happened)
    changes[view.mover] += bonus
    sentences += [
        _("That sends %(whom)s to the dungeon.", whom=voice.whom(seat))
        for seat, change in changes.items()
        if seat not in view.jailed and view.honour[seat] + change < LOWEST_HONOUR
    ]
    for knight in board.knights():
        if knight in board.land(cell) and (move.verb == "lay" or knight == cell):
            gaps = 6 - len(board.touching(knight))
            sentences.append(
                voice.owns(
                    board.keeps[knight].seat,
                    "The land of %(whose)s knight at %(cell)s is then worth %(worth)s, %(gaps)s.",
                    gaps=ngettext("with %(num)d tile to go", "with %(num)d tiles to go", gaps),
                    cell=knight,
                    worth=names.number(board.worth(knight)),
                )
            )
    return " ".join(sentences) or _("Earns nothing now.")


def _outcome(event: Event, voice: Voice, introduced: set[str]) -> str:
    """Return a sentence that foretells the event.

    `introduced` collects the knights that a sentence has already named.
    """
    if isinstance(event, events.Fell):
        change = names.signed(event.honour)
        return voice.owns(
            event.seat, "That makes %(change)s for %(whose)s fallen baron.", change=change
        )
    assert isinstance(event, events.Fought | events.Founded | events.Withdrew)
    knight = event.knight if isinstance(event, events.Fought) else event
    words = {"cell": knight.cell, "fate": _fate(event, voice)}
    if knight.cell in introduced:
        return _("The knight at %(cell)s then %(fate)s.", **words)
    introduced.add(knight.cell)
    return voice.owns(knight.seat, "Completes %(whose)s knight at %(cell)s, who %(fate)s.", **words)


def _fate(event: events.Fought | events.Founded | events.Withdrew, voice: Voice) -> str:
    if isinstance(event, events.Founded):
        return _("founds a barony for %(honour)s honour", honour=names.number(event.honour))
    if isinstance(event, events.Withdrew):
        return _("goes back without a fight")
    owners = (side.seat for side in event.opponents)
    if event.against_barons:
        opponents = listed(voice.owns(seat, "%(whose)s baron") for seat in owners)
    else:
        opponents = listed(voice.owns(seat, "%(whose)s knight") for seat in owners)
    own, best = event.knight.strength, max(side.strength for side in event.opponents)
    fight = {"opponents": opponents, "own": names.number(own), "best": names.number(best)}
    if event.won:
        return _("beats %(opponents)s %(own)s to %(best)s", **fight)
    return _("fails against %(opponents)s, with %(own)s to %(best)s, and goes back", **fight)
