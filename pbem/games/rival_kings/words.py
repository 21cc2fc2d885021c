"""The game in words: the position, the moves, and what a reply may say."""

from collections.abc import Sequence

from pbem.gamekit.moves import Event, Move, Seat
from pbem.gamekit.phrasing import Verb, Vocabulary
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings import names
from pbem.games.rival_kings.actions import ABBOT_MARKERS, SHOPS, lent_action, wage
from pbem.games.rival_kings.history import captioned, narrate_theft
from pbem.games.rival_kings.rules import attacks, tally
from pbem.games.rival_kings.sets import Group, groups, set_completed_by
from pbem.games.rival_kings.state import (
    BUILDINGS,
    CHARACTERS,
    KIND_OF,
    NEIGHBOUR,
    SUBJECTS,
    Phase,
    Reveal,
)
from pbem.games.rival_kings.view import (
    Deed,
    Stack,
    View,
    court_after,
    deed_of,
    knows_coins,
    roles_of,
)
from pbem.language import _, alternatives, capitalised, listed, number_text, pgettext

_HIGHEST_COST = max(kind.cost for kind in KIND_OF.values())


# The position


def prompt(view: View, voice: Voice) -> str:
    if view.phase is Phase.SEAL:
        return _("Choose a character in secret. All are shown together, and A acts first.")
    if view.victim:
        return _(
            "You attack %(name)s, so you may steal one action from their %(card)s.",
            name=voice.name(view.victim),
            card=names.character(view.roles[view.victim].card),
        )
    role = view.roles[view.me]
    card, actions = names.character(role.card), names.actions(role.open_actions)
    if not actions:
        return _("You may still use your newest subject.")
    if role.clashing:
        return _("After the clash, your %(card)s has just one action. Choose it.", card=card)
    if len(role.open_actions) == 1:
        return _("Your %(card)s may now %(actions)s.", card=card, actions=actions)
    return _(
        "Your %(card)s acts in this order: %(actions)s. What you skip is gone.",
        card=card,
        actions=actions,
    )


def describe(view: View, voice: Voice) -> list[str]:
    lines = [f"{stage(view)}."]
    lines += [_describe_stack(names.place(name), stack) for name, stack in view.stacks.items()]
    lines += [_describe_court(view, seat, voice) for seat in view.courts]
    lines += [
        voice.did(seat, "%(who)s played the %(card)s.", card=names.ranked(role.card))
        for seat, role in view.roles.items()
    ]
    if view.dummy_card:
        lines.append(_("The dummy showed the %(card)s.", card=names.ranked(view.dummy_card)))
    if view.reveal:
        lines += _describe_reveal(view, view.reveal, voice)
    if view.hand:
        lines.append(_("Your hand: %(cards)s.", cards=listed(map(names.ranked, view.hand))))
    return lines


def stage(view: View) -> str:
    """Return how far the match has come, as a heading."""
    if view.phase is Phase.OVER:
        return _("The game is over")
    if view.round == 0:
        return _("Setting up")
    heading = _("Last round") if view.last_round else _("Round %(round)d", round=view.round)
    card = _("second card") if view.passes_played else _("first card")
    return f"{heading} · {card}"


def points_and_coins(view: View, seat: Seat) -> tuple[str, str]:
    if not knows_coins(view, seat):
        return _("? points"), _("? coins")
    return names.points(tally(view.courts[seat]).total), names.coins(view.courts[seat].coins)


def score_parts(view: View, seat: Seat, happened: Sequence[Event]) -> dict[str, int]:
    court = view.courts[seat]
    points = tally(court)
    sets = sum(group.points for group in groups(court) if group.is_set)
    return {
        _("sets"): sets,
        _("other cards"): points.cards - sets,
        pgettext("score", "coins"): points.coins,
        pgettext("score", "markers"): points.markers,
    }


def stack_name(view: View, stack: str) -> str:
    return names.stack(stack, view.stacks[stack].top, view.stacks[NEIGHBOUR[stack]].top)


def _describe_stack(name: str, stack: Stack) -> str:
    pile = _("Coins lie under it.") if stack.has_coins else _("No coins lie under it.")
    if stack.top is None and stack.size:
        return _("The top of the %(stack)s is face down. %(pile)s", stack=name, pile=pile)
    if stack.top is None:
        return _("The %(stack)s is empty. %(pile)s", stack=name, pile=pile)
    offer = _(
        "%(stack)s, %(size)d to go: %(card)s, %(colour)s, %(price)s, matches the %(partner)s.",
        stack=capitalised(name),
        size=stack.size,
        card=names.card(stack.top),
        colour=names.colour(stack.top),
        price=names.coins(KIND_OF[stack.top].cost),
        partner=names.partner(stack.top),
    )
    ability = f" {names.ability(stack.top)}." if stack.top in SUBJECTS else ""
    return f"{offer}{ability} {pile}"


def _describe_court(view: View, seat: Seat, voice: Voice) -> str:
    court = view.courts[seat]
    amounts = (*points_and_coins(view, seat), names.markers(court.markers))
    sentences = [f"{voice.who(seat)}: {', '.join(amounts)}."]
    if court.servant:
        sentences.append(_("Subjects: %(cards)s.", cards=_describe_cards(court.subjects)))
        sentences.append(_("The %(card)s is at work.", card=names.card(court.servant)))
    if court.buildings:
        sentences.append(_("Buildings: %(cards)s.", cards=_describe_cards(court.buildings)))
    if sets := [_describe_set(group) for group in groups(court) if group.is_set]:
        sentences.append(_("Sets: %(sets)s.", sets=", ".join(sets)))
    return " ".join(sentences)


def _describe_set(group: Group) -> str:
    return f"{listed(map(names.card, group.cards))} ({names.points(group.points)})"


def _describe_cards(cards: tuple[str, ...]) -> str:
    return ", ".join(f"{names.card(c)} ({names.colour(c)} {KIND_OF[c].cost})" for c in cards)


def _describe_reveal(view: View, reveal: Reveal, voice: Voice) -> list[str]:
    """Return the attacks and thefts, after the cards themselves if they are no longer in play."""
    roles = roles_of(reveal)
    sentences = [
        voice.did(seat, "%(who)s attacked %(whom)s.", whom=voice.whom(victim))
        for seat, victim in attacks(roles)
    ]
    for theft in reveal.stolen:
        sentences.append(narrate_theft(theft.thief, theft.victim, theft.action, voice))
    if not view.is_reveal_in_play:
        shown = (f"{who}: {names.ranked(card)}" for who, card in captioned(reveal, voice))
        sentences.insert(0, _("The last cards played: %(cards)s.", cards=", ".join(shown)))
    return [" ".join(sentences)] if sentences else []


# Moves


def explain(view: View, move: Move, voice: Voice) -> str:
    if move.verb in ("play", "pass", "done"):
        return outline(move, voice)
    deed = deed_of(view, move)
    if deed is None:
        return _("Only block “%(action)s”", action=names.action(move.args[0]))
    words = _deed_label(view, deed, voice)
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
            return _("Steal: %(deed)s", deed=_action_label(action, args, voice))
    return capitalised(_action_label(move.verb, move.args, voice))


def explain_choice(view: View, choice: str, voice: Voice) -> str:
    building = names.card(choice.split()[-1])
    return _("Use your trader: swap your %(building)s", building=building)


def preview(view: View, move: Move, voice: Voice) -> str:
    if move.verb == "play":
        return _preview_attacks(move.args[0])
    deed = deed_of(view, move)
    sentences = _preview_effects(view, deed) if deed else []
    if move.verb == "steal" and view.victim:
        sentences.append(_("%(name)s loses this action for now.", name=voice.name(view.victim)))
    if given_up := _skipped_actions(view, move):
        sentences.append(_("You give up: %(actions)s.", actions=names.actions(given_up)))
    return " ".join(sentences)


def _action_label(action: str, args: Sequence[str], voice: Voice) -> str:
    match action, args:
        case "fist", (seat,) if int(seat) <= len(voice.names):
            return _("give a marker to %(name)s", name=voice.name(int(seat)))
        case "coins", (stack,):
            return _("take the coins under the %(stack)s", stack=names.place(stack))
        case "recruit", (stack,):
            return _("recruit from the %(stack)s", stack=names.place(stack))
        case "build", (stack,):
            return _("build from the %(stack)s", stack=names.place(stack))
    return names.action(action)


def _deed_label(view: View, deed: Deed, voice: Voice) -> str:
    court = view.court
    match deed.kind, deed.args:
        case "glove" | "fist", args:
            return _action_label(deed.kind, args, voice)
        case "coins", (stack,):
            return _("take the coins under the %(stack)s", stack=stack_name(view, stack))
        case "recruit" | "build", (stack,):
            price = names.coins(court.price(view.top(stack)))
            offer = {"card": stack_name(view, stack), "price": price}
            if deed.kind == "recruit":
                return _("recruit the %(card)s for %(price)s", **offer)
            return _("build the %(card)s for %(price)s", **offer)
        case "abbot", _args:
            return _("drop %(markers)s", markers=names.markers(min(ABBOT_MARKERS, court.markers)))
        case "hermit", (stack,):
            return _("put the %(card)s at the bottom", card=stack_name(view, stack))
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


def _preview_attacks(rank: str) -> str:
    sentences = []
    if target := CHARACTERS[rank].target:
        sentences.append(_("Attacks the %(card)s.", card=names.ranked(target)))
    if attackers := [names.ranked(c.rank) for c in CHARACTERS.values() if c.target == rank]:
        sentences.append(_("Can be attacked by the %(cards)s.", cards=alternatives(attackers)))
    return " ".join(sentences)


def _preview_effects(view: View, deed: Deed) -> list[str]:
    if deed.kind == "coins":
        return []
    before, after = tally(view.court), tally(court_after(view, view.court, deed))
    sentences = []
    if deed.kind in SHOPS:
        card = view.top(deed.args[0])
        if card in SUBJECTS:
            sentences.append(f"{names.ability(card)}.")
        sentences.append(_preview_set(card, set_completed_by(view.court, card)))
    if after.total != before.total and knows_coins(view, view.me):
        sentences.append(_score_change(before.total, after.total))
    return sentences


def _preview_set(card: str, completed: Group | None) -> str:
    if completed is None:
        return _("Matches the %(card)s.", card=names.partner(card))
    (partner,) = (names.card(other) for other in completed.cards if other != card)
    if completed.is_perfect:
        return _("Makes a perfect set with your %(card)s.", card=partner)
    return _("Makes a set with your %(card)s.", card=partner)


def _score_change(before: int, after: int) -> str:
    change = {"before": number_text(before), "after": number_text(after)}
    if after > before:
        return pgettext("rising", "Your score goes from %(before)s to %(after)s.", **change)
    return pgettext("falling", "Your score goes from %(before)s to %(after)s.", **change)


def _skipped_actions(view: View, move: Move) -> tuple[str, ...]:
    role = view.roles[view.me]
    if move.verb not in role.open_actions or role.clashing:
        return ()
    return role.open_actions[: role.open_actions.index(move.verb)]


# Replies


def vocabulary(view: View, voice: Voice) -> Vocabulary:
    seats = {name: str(seat) for seat, name in enumerate(voice.names, 1)}
    stacks = _stack_names(view)
    under = dict.fromkeys(pgettext("reply", "under|from|action").split("|"), "")
    prices = {
        pgettext("reply", "for %(price)s", price=names.coins(n)): ""
        for n in range(_HIGHEST_COST + 1)
    }
    buy, hire = "|" + pgettext("reply", "buy"), "|" + pgettext("reply", "hire")
    actions = {
        "glove": Verb(
            pgettext("reply", "glove|drop a marker|discard a marker|get rid of a marker|marker"), {}
        ),
        "fist": Verb(pgettext("reply", "fist|give a marker|marker"), seats),
        "coins": Verb(pgettext("reply", "coins|take coins|money"), _pile_names(view) | under),
        "recruit": Verb(pgettext("reply", "recruit") + hire + buy, stacks | prices),
        "build": Verb(pgettext("reply", "build") + buy, stacks | prices),
    }
    deeds = {s: key for key, verb in actions.items() for s in reversed(verb.sayings.split("|"))}
    servants = {names.card(subject): "" for subject in SUBJECTS}
    buildings = {names.card(building): building for building in BUILDINGS}
    return {
        "play": Verb(
            pgettext("reply", "play"), {names.character(r): r.lower() for r in CHARACTERS}
        ),
        "pass": Verb(pgettext("reply", "pass|steal nothing|no stealing"), {}),
        "steal": Verb(pgettext("reply", "steal"), seats | stacks | under | deeds),
        "use": Verb(pgettext("reply", "use"), seats | servants | buildings | _stacks_to_use(view)),
        "done": Verb(
            pgettext(
                "reply", "done|i'm done|end turn|finished|that's all|nothing more|nothing else"
            ),
            {},
        ),
        **actions,
    }


def _stack_names(view: View) -> dict[str, str]:
    """Return the stacks by the names that buttons give them, and by their cards' English names.

    Most have no "left" or "right" in them, which are everyday words too.
    """
    found = {}
    for key, stack in view.stacks.items():
        neighbour = view.stacks[NEIGHBOUR[key]].top
        if stack.top and stack.top != neighbour:
            found[stack.top] = key
        found[names.stack(key, stack.top, neighbour)] = key
    return found


def _pile_names(view: View) -> dict[str, str]:
    """Return the names of the piles of coins. In one's own turn, a card's name alone buys it."""
    stacks = _stack_names(view)
    piles = {
        pgettext("reply", "under the %(stack)s", stack=name): key for name, key in stacks.items()
    }
    return piles if view.actor == view.seat else stacks | piles


def _stacks_to_use(view: View) -> dict[str, str]:
    """Return the stacks' names if the reader's subject picks a stack, but never its own name."""
    servant = view.court.servant if view.seat else None
    if not servant or (servant != "hermit" and lent_action(view.court) not in (*SHOPS, "coins")):
        return {}
    own = servant, names.card(servant)
    return {name: key for name, key in _stack_names(view).items() if name not in own}
