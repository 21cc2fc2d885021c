"""The game in words: the position, the moves, the history, and what a reply may say."""

from pbem.gamekit.moves import Event, Move, Seat
from pbem.gamekit.phrasing import Verb, Vocabulary
from pbem.gamekit.voice import Passage, Voice
from pbem.games.baron import events, names
from pbem.games.baron.rules import honour_changes
from pbem.games.baron.state import LOWEST_HONOUR, PRICES, TERRAINS, Cell, Phase, in_order
from pbem.games.baron.view import View, foresee
from pbem.language import _, capitalised, listed, ngettext, number_text, pgettext

# The position


def prompt(view: View, voice: Voice) -> str:
    if view.phase is Phase.TAKE:
        return _("Take a tile. Then you lay any tile from your hand.")
    if view.phase is Phase.LAY:
        if len(view.board.tiles) == 1:
            return _("Pick a tile from your hand, to lay it beside the first.")
        return _("Pick a tile from your hand, and then a marked place for it.")
    return _("You may pick a meadow for a knight, who founds a barony once six tiles surround it.")


def describe(view: View, voice: Voice) -> list[str]:
    lines = [f"{stage(view)}."]
    if view.display:
        offers = zip(map(names.valued, view.display), map(names.price, PRICES), strict=False)
        tiles = "; ".join(
            f"{slot}. {tile}, {price}" for slot, (tile, price) in enumerate(offers, 1)
        )
        lines.append(_("On offer: %(tiles)s.", tiles=tiles))
    if view.hand:
        lines.append(_("Your hand: %(cards)s.", cards=listed(map(names.valued, view.hand))))
    lines += [_describe_player(view, seat, voice) for seat in view.honour]
    for terrain in TERRAINS:
        if cells := in_order(cell for cell, tile in view.board.tiles.items() if tile == terrain):
            lines.append(f"{capitalised(names.valued(terrain))}: {', '.join(cells)}.")
    return lines


def stage(view: View) -> str:
    """Return how far the match has come, as a heading."""
    if view.phase is Phase.OVER:
        return _("The game is over")
    left = view.pile_size + len(view.display)
    return (
        ngettext("%(num)d tile left", "%(num)d tiles left", left) if left else _("The last turns")
    )


def knights_left(view: View, seat: Seat) -> str:
    if seat in view.jailed:
        return _("in the dungeon")
    return ngettext("%(num)d knight left", "%(num)d knights left", view.supply[seat])


def _describe_player(view: View, seat: Seat, voice: Voice) -> str:
    honour = _("%(honour)s honour", honour=number_text(view.honour[seat]))
    keeps = [
        _describe_keep(view, cell) for cell, keep in view.board.keeps.items() if keep.seat == seat
    ]
    return " ".join([f"{voice.who(seat)}: {honour}, {knights_left(view, seat)}.", *keeps])


def _describe_keep(view: View, cell: Cell) -> str:
    board = view.board
    facts = {
        "cell": cell,
        "worth": number_text(board.worth(cell)),
        "tiles": len(board.touching(cell)),
    }
    if board.keeps[cell].baron:
        return _("A baron at %(cell)s, worth %(worth)s.", **facts)
    return _("A knight at %(cell)s with %(tiles)d of 6 tiles, worth %(worth)s.", **facts)


# Moves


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
    sentences += [_preview_event(event, voice, introduced) for event in happened]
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
                    worth=number_text(board.worth(knight)),
                )
            )
    return " ".join(sentences) or _("Earns nothing now.")


def _preview_event(event: Event, voice: Voice, introduced: set[str]) -> str:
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
    words = {"cell": knight.cell, "fate": _preview_fate(event, voice)}
    if knight.cell in introduced:
        return _("The knight at %(cell)s then %(fate)s.", **words)
    introduced.add(knight.cell)
    return voice.owns(knight.seat, "Completes %(whose)s knight at %(cell)s, who %(fate)s.", **words)


def _preview_fate(event: events.Fought | events.Founded | events.Withdrew, voice: Voice) -> str:
    if isinstance(event, events.Founded):
        return _("founds a barony for %(honour)s honour", honour=number_text(event.honour))
    if isinstance(event, events.Withdrew):
        return _("goes back without a fight")
    owners = (side.seat for side in event.opponents)
    if event.against_barons:
        opponents = listed(voice.owns(seat, "%(whose)s baron") for seat in owners)
    else:
        opponents = listed(voice.owns(seat, "%(whose)s knight") for seat in owners)
    own, best = event.knight.strength, max(side.strength for side in event.opponents)
    fight = {"opponents": opponents, "own": number_text(own), "best": number_text(best)}
    if event.won:
        return _("beats %(opponents)s %(own)s to %(best)s", **fight)
    return _("fails against %(opponents)s, with %(own)s to %(best)s, and goes back", **fight)


# The history


def narrate(event: Event, voice: Voice) -> list[Passage]:
    if isinstance(event, events.SmallBaroniesBegan):
        return [Passage(_("The last knights found small baronies"), heading=True)]
    return [Passage(_narrate_move(event, voice) or _narrate_consequence(event, voice))]


def _narrate_move(event: Event, voice: Voice) -> str | None:
    match event:
        case events.Took(seat, terrain, 0):
            return voice.did(seat, "%(who)s took the %(tile)s.", tile=names.terrain(terrain))
        case events.Took(seat, terrain, price):
            deal = {"tile": names.terrain(terrain), "price": price}
            return voice.did(seat, "%(who)s took the %(tile)s for %(price)d honour.", **deal)
        case events.Laid(seat, terrain, cell, bonus):
            laid = {"tile": names.terrain(terrain), "cell": cell, "bonus": bonus}
            if bonus:
                return voice.did(
                    seat, "%(who)s laid the %(tile)s at %(cell)s, and earned %(bonus)d.", **laid
                )
            return voice.did(seat, "%(who)s laid the %(tile)s at %(cell)s.", **laid)
        case events.Discarded(seat, terrain):
            return voice.did(
                seat, "%(who)s had to discard the %(tile)s.", tile=names.terrain(terrain)
            )
        case events.Knighted(seat, cell):
            return voice.did(seat, "%(who)s placed a knight at %(cell)s.", cell=cell)
    return None


def _narrate_consequence(event: Event, voice: Voice) -> str:
    match event:
        case events.Fought(knight, opponents, against_barons):
            sides = {
                "knight": capitalised(_narrate_side(knight, False, voice)),
                "opponents": listed(
                    _narrate_side(side, against_barons, voice) for side in opponents
                ),
            }
            if event.won:
                return _("%(knight)s beat %(opponents)s.", **sides)
            return _("%(knight)s did not beat %(opponents)s, and went back.", **sides)
        case events.Withdrew(seat, cell):
            return voice.did(
                seat, "%(who)s took back the knight at %(cell)s without a fight.", cell=cell
            )
        case events.Fell(seat, cell, honour):
            loss = {"cell": cell, "honour": names.signed(honour)}
            return voice.did(
                seat, "%(who)s lost the barony at %(cell)s: %(honour)s honour.", **loss
            )
        case events.Founded(seat, cell, honour, small):
            gain = {"cell": cell, "honour": names.signed(honour)}
            if small:
                return voice.did(
                    seat,
                    "%(who)s founded a small barony at %(cell)s, "
                    "for half of its new tiles: %(honour)s honour.",
                    **gain,
                )
            return voice.did(
                seat, "%(who)s founded a barony at %(cell)s: %(honour)s honour.", **gain
            )
        case events.Jailed(seat):
            return voice.did(seat, "%(who)s went to the dungeon, and can play no more.")
        case events.DisplayEmptied():
            return _("That was the last tile. After this turn, everyone has two more.")
    raise TypeError(f"no words for {event!r}")


def _narrate_side(side: events.Side, baron: bool, voice: Voice) -> str:
    words = {"cell": side.cell, "sum": _strength_as_sum(side)}
    if baron:
        return voice.owns(side.seat, "%(whose)s baron at %(cell)s (%(sum)s)", **words)
    return voice.owns(side.seat, "%(whose)s knight at %(cell)s (%(sum)s)", **words)


def _strength_as_sum(side: events.Side) -> str:
    """Return a side's strength as a sum, such as `3 + 2 + 1 = 6`."""
    text = number_text(sum(side.values))
    if len(side.values) > 1:
        terms = " + ".join(map(number_text, side.values)).replace("+ −", "− ")
        text = f"{terms} = {text}"
    if side.halved:
        return _("%(sum)s, halved to %(half)s", sum=text, half=number_text(side.strength))
    return text


# Replies


def vocabulary(view: View, voice: Voice) -> Vocabulary:
    tiles = {names.terrain(tile): tile for tile in TERRAINS}
    # If two tiles on offer are alike, their name means the cheaper one.
    slots = reversed(list(enumerate(view.display, 1)))
    on_offer = {name: str(slot) for slot, tile in slots for name in (tile, names.terrain(tile))}
    done = pgettext(
        "reply",
        "done|i'm done|end turn|pass|finished|that's all|no knight|without a knight"
        "|end turn without a knight",
    )
    return {
        "take": Verb(pgettext("reply", "take|buy"), on_offer),
        "knight": Verb(pgettext("reply", "knight|place a knight|put a knight|send a knight"), {}),
        "lay": Verb(pgettext("reply", "lay|place|put"), tiles),
        "discard": Verb(pgettext("reply", "discard"), tiles),
        "done": Verb(done, {}),
    }
