"""Moves in words: a button's label, and what will come of pressing it."""

from collections.abc import Sequence

from pbem.gamekit.moves import Move
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings import names
from pbem.games.rival_kings.abilities import ABBOT_MARKERS, wage
from pbem.games.rival_kings.actions import SHOPS
from pbem.games.rival_kings.deeds import Deed, court_after, deed_of
from pbem.games.rival_kings.pieces import CHARACTERS, SUBJECTS
from pbem.games.rival_kings.scoring import tally
from pbem.games.rival_kings.view import View, knows_coins
from pbem.language import _, alternatives, capitalised, pgettext


def explain(view: View, move: Move, voice: Voice) -> str:
    if move.verb in ("play", "pass", "done"):
        return outline(move, voice)
    deed = deed_of(view, move)
    if deed is None:
        return _("Only block “%(action)s”", action=names.action(move.args[0]))
    words = _deed(view, deed, voice)
    if move.verb == "steal":
        return _("Steal: %(deed)s", deed=words)
    if move.verb == "use":
        subject = names.card(view.court.subjects[-1])
        return _("Use your %(subject)s: %(deed)s", subject=subject, deed=words)
    return capitalised(words)


def outline(move: Move, voice: Voice) -> str:
    match move.verb, move.args:
        case "play", (rank,):
            actions = names.actions(CHARACTERS[rank].actions)
            return _("Play the %(card)s: %(actions)s", card=names.ranked(rank), actions=actions)
        case "pass", _args:
            return _("Steal nothing")
        case "done", _args:
            return _("End your turn")
        case "use", _args:
            return _("Use your subject")
        case "steal", (action, *args):
            return _("Steal: %(deed)s", deed=_action(action, args, voice))
    return capitalised(_action(move.verb, move.args, voice))


def explain_choice(view: View, choice: str, voice: Voice) -> str:
    building = names.card(choice.split()[-1])
    return _("Use your trader: swap your %(building)s", building=building)


def preview(view: View, move: Move, voice: Voice) -> str:
    if move.verb == "play":
        return _threats(move.args[0])
    deed = deed_of(view, move)
    sentences = _effects(view, deed) if deed else []
    if move.verb == "steal" and view.victim:
        sentences.append(_("%(name)s loses this action for now.", name=voice.name(view.victim)))
    if given_up := _given_up(view, move):
        sentences.append(_("You give up: %(actions)s.", actions=names.actions(given_up)))
    return " ".join(sentences)


def _action(action: str, args: Sequence[str], voice: Voice) -> str:
    match action, args:
        case "fist", (seat,) if int(seat) <= len(voice.names):
            return _("give a marker to %(name)s", name=voice.name(int(seat)))
        case "coins", (stack,):
            return _("take the coins under %(stack)s", stack=stack)
        case "recruit", (stack,):
            return _("recruit the top card of %(stack)s", stack=stack)
        case "build", (stack,):
            return _("build the top card of %(stack)s", stack=stack)
    return names.action(action)


def _deed(view: View, deed: Deed, voice: Voice) -> str:
    court = view.court
    match deed.kind, deed.args:
        case "glove" | "fist" | "coins", args:
            return _action(deed.kind, args, voice)
        case "recruit" | "build", (stack,):
            card = view.top(stack)
            offer = {
                "card": names.card(card),
                "stack": stack,
                "price": names.coins(court.price(card)),
            }
            if deed.kind == "recruit":
                return _("recruit the %(card)s (%(stack)s) for %(price)s", **offer)
            return _("build the %(card)s (%(stack)s) for %(price)s", **offer)
        case "abbot", _args:
            return _("drop %(markers)s", markers=names.markers(min(ABBOT_MARKERS, court.markers)))
        case "hermit", (stack,):
            card = names.card(view.top(stack))
            return _("put the %(card)s at the bottom of %(stack)s", card=card, stack=stack)
        case "pickpocket", (seat,):
            return _("take 1 coin from %(name)s", name=voice.name(int(seat)))
        case "trader", (given, seat, taken):
            return _(
                "swap your %(given)s for %(whose)s %(taken)s",
                given=names.card(given),
                whose=voice.whose(int(seat)),
                taken=names.card(taken),
            )
    return _("earn %(coins)s", coins=names.coins(wage(court)))


def _threats(rank: str) -> str:
    sentences = []
    if target := CHARACTERS[rank].target:
        sentences.append(_("Attacks the %(card)s.", card=names.ranked(target)))
    if attackers := [names.ranked(c.rank) for c in CHARACTERS.values() if c.target == rank]:
        sentences.append(_("Can be attacked by the %(cards)s.", cards=alternatives(attackers)))
    return " ".join(sentences)


def _effects(view: View, deed: Deed) -> list[str]:
    if deed.kind == "coins":
        return []
    before, after = tally(view.court), tally(court_after(view, view.court, deed))
    sentences = []
    if deed.kind in SHOPS:
        card = view.top(deed.args[0])
        if card in SUBJECTS:
            sentences.append(f"{names.ability(card)}.")
        sentences.append(_("Matches the %(card)s.", card=names.partner(card)))
    if after.total != before.total and knows_coins(view, view.me):
        sentences.append(_score_change(before.total, after.total))
    return sentences


def _score_change(before: int, after: int) -> str:
    change = {"before": before, "after": after}
    if after > before:
        return pgettext("rising", "Your score goes from %(before)d to %(after)d.", **change)
    return pgettext("falling", "Your score goes from %(before)d to %(after)d.", **change)


def _given_up(view: View, move: Move) -> tuple[str, ...]:
    role = view.roles[view.me]
    if move.verb not in role.open_actions or role.clashing:
        return ()
    return role.open_actions[: role.open_actions.index(move.verb)]
