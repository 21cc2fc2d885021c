"""Why a move is not legal, from what its player can see."""

from pbem.gamekit.moves import Move, Seat
from pbem.games.rival_kings import names
from pbem.games.rival_kings.actions import SHOPS, Args
from pbem.games.rival_kings.pieces import character
from pbem.games.rival_kings.state import Phase, State
from pbem.language import _


def why_not(state: State, seat: Seat, refused: Move) -> str:
    if state.phase is Phase.SEAL:
        if refused.verb == "play":
            return _("That character is not in your hand.")
        return _("First choose a character to play.")
    if state.phase is Phase.THEFT:
        return _in_theft(state, seat, refused)
    if refused.verb in ("play", "steal", "pass"):
        return _("Now is the time for your own actions.")
    if refused.verb == "use":
        return _in_use(state, seat)
    role = state.roles[seat]
    if refused.verb not in character(role.card).actions:
        return _("Your character does not have that action.")
    if refused.verb in role.covered:
        return _("That action was stolen from you.")
    if role.clashing and role.taken:
        return _("After a clash you have only one action.")
    if refused.verb not in role.open_actions:
        return _("Actions go in order, and you are already past that one.")
    return _in_action(state, seat, refused.verb, refused.args)


def _in_theft(state: State, seat: Seat, refused: Move) -> str:
    if refused.verb != "steal" or not refused.args:
        return _("First steal an action, or pass.")
    if refused.args[0] not in state.roles[state.thefts[0][1]].uncovered:
        return _("That action is not there to steal.")
    return _in_action(state, seat, refused.args[0], refused.args[1:])


def _in_use(state: State, seat: Seat) -> str:
    servant = state.courts[seat].servant
    if servant is None:
        return _("You have no subject yet.")
    if state.roles[seat].used_subject:
        return _("You can use a subject only once in a turn.")
    return _("Your %(subject)s cannot do that now.", subject=names.card(servant))


def _in_action(state: State, seat: Seat, action: str, args: Args) -> str:
    court = state.courts[seat]
    if action in ("glove", "fist"):
        if court.markers:
            return _("A marker can only go to another player.")
        return _("You have no marker.")
    if action == "coins":
        return _("There are no coins under that stack.")
    if not args or args[0] not in SHOPS[action]:
        return _("You recruit from S1 or S2, and build from B1 or B2.")
    if not state.stacks[args[0]]:
        return _("That stack is empty.")
    price = names.coins(court.price(state.stacks[args[0]][0]))
    return _("That costs %(price)s, and you have %(have)d.", price=price, have=court.coins)
