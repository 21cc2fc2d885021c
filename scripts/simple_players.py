"""Short scripts to try the bots against. No bot was tuned on them."""

from pbem.gamekit.playouts import Chooser
from pbem.games import baron, conquest, rival_kings
from pbem.games.baron.rules import honour_changes
from pbem.games.baron.state import PRICES, TERRAINS
from pbem.games.baron.view import foresee
from pbem.games.conquest.rules import chance_to_win
from pbem.games.rival_kings.rules import tally
from pbem.games.rival_kings.view import court_after, deed_of


def card_by_rank(pick) -> Chooser:
    """Pick a character by its letter, and otherwise play as the normal bot."""

    def choose(view, seat, legal, dice):
        if legal[0].verb == "play":
            return pick(legal, key=str)
        return rival_kings.GAME.bot(view, legal, dice)

    return choose


def most_points(view, seat, legal, dice):
    def points(move):
        deed = deed_of(view, move)
        return tally(court_after(view, view.court, deed, pile=3) if deed else view.court).total

    return max(dice.shuffled(legal), key=lambda move: (points(move), move.verb != "done"))


def most_honour(view, seat, legal, dice):
    """Take the free tile, lay for the most honour now, and put a knight on the richest meadow."""

    def honour(move):
        if move.verb == "lay":
            return view.board.bonus(move.args[1]) + honour_changes(foresee(view, move)[1])[seat]
        return view.board.worth(move.args[0]) if move.verb == "knight" else 2.5

    return legal[0] if legal[0].verb == "take" else max(dice.shuffled(legal), key=honour)


def richest_tile(view, seat, legal, dice):
    """Take the tile whose value most exceeds its price, and otherwise play as the normal bot."""
    if legal[0].verb != "take":
        return baron.GAME.bot(view, legal, dice)
    offers = zip(legal, view.display, PRICES, strict=False)
    return max(offers, key=lambda offer: TERRAINS[offer[1]].value - offer[2])[0]


def patient_knights(view, seat, legal, dice):
    """Play as the normal bot, but until the pile is low only knight a meadow worth 5 or more."""
    if legal[-1].verb == "done" and view.pile_size > 8:
        legal = [move for move in legal if not move.args or view.board.worth(move.args[0]) >= 5]
    return baron.GAME.bot(view, legal, dice)


def attacker(least_chance: float) -> Chooser:
    """Make the likeliest attack while it has this chance, and place as the normal bot."""

    def choose(view, seat, legal, dice):
        if legal[0].verb == "place":
            return conquest.GAME.bot(view, legal, dice)

        def chance(move):
            units = [view.position.territories[name].units for name in move.args]
            return chance_to_win(*units) if units else least_chance

        return max(legal, key=chance)

    return choose


def one_big_army(view, seat, legal, dice):
    """Attack at better than even odds, and place all on the largest army at the front."""
    if legal[0].verb != "place":
        return attacker(0.5)(view, seat, legal, dice)

    def size(move):
        count, name = move.args
        return bool(view.position.targets(name)), view.position.territories[name].units + int(count)

    return max(legal, key=size)


SIMPLE_PLAYERS: dict[str, dict[str, Chooser]] = {
    "rival-kings": {
        "highest card": card_by_rank(min),
        "lowest card": card_by_rank(max),
        "most points now": most_points,
    },
    "baron": {
        "most honour now": most_honour,
        "richest tile": richest_tile,
        "patient knights": patient_knights,
    },
    "conquest": {
        "all-out attacker": attacker(0.3),
        "cautious attacker": attacker(0.75),
        "one big army": one_big_army,
    },
}
