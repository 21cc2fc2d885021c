"""The board in words, and what to do on it."""

from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.baron import names
from pbem.games.baron.board import Cell, in_order
from pbem.games.baron.pieces import PRICES, TERRAINS
from pbem.games.baron.state import Phase
from pbem.games.baron.view import View
from pbem.language import _, capitalised, listed, ngettext


def stage(view: View) -> str:
    if view.phase is Phase.OVER:
        return _("The game is over")
    left = view.pile_size + len(view.display)
    return (
        ngettext("%(num)d tile left", "%(num)d tiles left", left) if left else _("The last turns")
    )


def prompt(view: View, voice: Voice) -> str:
    if view.phase is Phase.TAKE:
        return _("Take a tile. Then you lay any tile from your hand.")
    if view.phase is Phase.LAY:
        if len(view.board.tiles) == 1:
            return _("Pick a tile from your hand, to lay it beside the first.")
        return _("Pick a tile from your hand, and then a marked place for it.")
    return _("You may pick a meadow for a knight, who founds a barony once six tiles surround it.")


def knights_left(view: View, seat: Seat) -> str:
    if seat in view.jailed:
        return _("in the dungeon")
    return ngettext("%(num)d knight left", "%(num)d knights left", view.supply[seat])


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
    lines += [_player(view, seat, voice) for seat in view.honour]
    for terrain in TERRAINS:
        if cells := in_order(cell for cell, tile in view.board.tiles.items() if tile == terrain):
            lines.append(f"{capitalised(names.valued(terrain))}: {', '.join(cells)}.")
    return lines


def _player(view: View, seat: Seat, voice: Voice) -> str:
    honour = _("%(honour)s honour", honour=names.number(view.honour[seat]))
    keeps = [_keep(view, cell) for cell, keep in view.board.keeps.items() if keep.seat == seat]
    return " ".join([f"{voice.who(seat)}: {honour}, {knights_left(view, seat)}.", *keeps])


def _keep(view: View, cell: Cell) -> str:
    board = view.board
    facts = {
        "cell": cell,
        "worth": names.number(board.worth(cell)),
        "tiles": len(board.touching(cell)),
    }
    if board.keeps[cell].baron:
        return _("A baron at %(cell)s, worth %(worth)s.", **facts)
    return _("A knight at %(cell)s with %(tiles)d of 6 tiles, worth %(worth)s.", **facts)
