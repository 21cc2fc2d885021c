"""The table in words, and what to do at it."""

from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings import names
from pbem.games.rival_kings.pieces import KIND_OF, SUBJECTS
from pbem.games.rival_kings.scoring import tally
from pbem.games.rival_kings.state import Phase, Role
from pbem.games.rival_kings.view import Stack, View, knows_coins
from pbem.language import _, listed


def stage(view: View) -> str:
    if view.phase is Phase.OVER:
        return _("The game is over")
    if view.round == 0:
        return _("Setting up")
    heading = _("Last round") if view.last_round else _("Round %(round)d", round=view.round)
    card = _("second card") if view.passes_played else _("first card")
    return f"{heading} · {card}"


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


def points_and_coins(view: View, seat: Seat) -> tuple[str, str]:
    if not knows_coins(view, seat):
        return _("? points"), _("? coins")
    return names.points(tally(view.courts[seat]).total), names.coins(view.courts[seat].coins)


def describe(view: View, voice: Voice) -> list[str]:
    lines = [f"{stage(view)}."]
    lines += [_stack(name, stack) for name, stack in view.stacks.items()]
    lines += [_court(view, seat, voice) for seat in view.courts]
    lines += [_role(seat, role, voice) for seat, role in view.roles.items()]
    if view.dummy_card:
        lines.append(_("The dummy showed the %(card)s.", card=names.ranked(view.dummy_card)))
    if view.hand:
        lines.append(_("Your hand: %(cards)s.", cards=listed(map(names.ranked, view.hand))))
    return lines


def _stack(name: str, stack: Stack) -> str:
    pile = _("Coins lie under it.") if stack.has_coins else _("No coins lie under it.")
    if stack.top is None and stack.size:
        return _("The next card of %(stack)s is face down. %(pile)s", stack=name, pile=pile)
    if stack.top is None:
        return _("%(stack)s is empty. %(pile)s", stack=name, pile=pile)
    offer = _(
        "%(stack)s, %(size)d left: %(card)s, %(colour)s, %(price)s, matches the %(partner)s.",
        stack=name,
        size=stack.size,
        card=names.card(stack.top),
        colour=names.colour(stack.top),
        price=names.coins(KIND_OF[stack.top].cost),
        partner=names.partner(stack.top),
    )
    ability = f" {names.ability(stack.top)}." if stack.top in SUBJECTS else ""
    return f"{offer}{ability} {pile}"


def _court(view: View, seat: Seat, voice: Voice) -> str:
    court = view.courts[seat]
    amounts = (*points_and_coins(view, seat), names.markers(court.markers))
    sentences = [f"{voice.who(seat)}: {', '.join(amounts)}."]
    if court.servant:
        sentences.append(_("Subjects: %(cards)s.", cards=_cards(court.subjects)))
        sentences.append(_("The %(card)s is at work.", card=names.card(court.servant)))
    if court.buildings:
        sentences.append(_("Buildings: %(cards)s.", cards=_cards(court.buildings)))
    return " ".join(sentences)


def _cards(cards: tuple[str, ...]) -> str:
    return ", ".join(f"{names.card(c)} ({names.colour(c)} {KIND_OF[c].cost})" for c in cards)


def _role(seat: Seat, role: Role, voice: Voice) -> str:
    played = voice.did(seat, "%(who)s played the %(card)s.", card=names.ranked(role.card))
    if not role.covered:
        return played
    stolen = _("Stolen from it: %(actions)s.", actions=names.actions(role.covered))
    return f"{played} {stolen}"
