"""The news in brief: what befell the reader, and a line for each player."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from pbem.gamekit.moves import Event, Seat
from pbem.gamekit.voice import Recap, Voice
from pbem.games.baron import events, names
from pbem.games.baron.words import narrate
from pbem.language import _, capitalised, listed, ngettext, number_text

_MOVES = (events.Took, events.Laid, events.Discarded, events.Knighted)
_MOST_TOLD_SINGLY = 2


class _Kind(IntEnum):
    """What can become of a player or of their keeps, the biggest news first."""

    JAILED = auto()
    FOUNDED = auto()
    FELL = auto()
    WENT_BACK = auto()
    HELD = auto()


@dataclass(frozen=True)
class _Outcome:
    kind: _Kind
    seat: Seat
    text: str
    by_another: bool
    """Whether another player brought it about."""
    honour: int = 0


def recap(happened: Sequence[Event], voice: Voice) -> Recap:
    """Tell all that befell the reader, and each seat's biggest news or else its moves."""
    to_reader: list[_Outcome] = []
    others: list[_Outcome] = []
    for outcome in sorted(_outcomes(happened, voice), key=lambda outcome: outcome.kind):
        is_to_reader = outcome.seat == voice.reader and outcome.by_another
        (to_reader if is_to_reader else others).append(outcome)
    deeds = {}
    for seat in range(1, len(voice.names) + 1):
        if own := [outcome for outcome in others if outcome.seat == seat]:
            biggest = _by_kind(own)[0]
            deeds[seat] = biggest[0].text if len(biggest) == 1 else _counted(biggest, voice)
        elif moves := [e for e in happened if isinstance(e, _MOVES) and e.seat == seat]:
            deeds[seat] = _moves(seat, moves, voice)
    if len(to_reader) > _MOST_TOLD_SINGLY:
        return Recap(" ".join(_counted(alike, voice) for alike in _by_kind(to_reader)), deeds)
    return Recap(" ".join(outcome.text for outcome in to_reader), deeds)


def _outcomes(happened: Sequence[Event], voice: Voice) -> Iterator[_Outcome]:
    mover: Seat | None = None
    fight: events.Fought | None = None  # A won fight, until the founding that follows from it.
    for event in happened:
        match event:
            case events.Laid(seat) | events.Knighted(seat):
                mover = seat
            case events.SmallBaroniesBegan():
                mover = None
            case events.Fought() if not event.won:
                yield from _failure(event, mover, voice)
            case events.Fought(against_barons=True):
                fight = event
            case events.Fell():
                yield _fall(event, fight, voice)
            case events.Founded():
                yield _founding(event, fight, mover, voice)
                fight = None
            case events.Withdrew(seat):
                yield _Outcome(_Kind.WENT_BACK, seat, _line(event, voice), mover != seat)
            case events.Jailed(seat):
                yield _Outcome(_Kind.JAILED, seat, _line(event, voice), mover != seat)


def _failure(fight: events.Fought, mover: Seat | None, voice: Voice) -> Iterator[_Outcome]:
    """Yield a lost fight: as news of the reader's barons if it was against them."""
    knight, sums = fight.knight, _sums(fight)
    held = [side for side in fight.opponents if fight.against_barons and side.seat == voice.reader]
    if held:
        text = _(
            "%(name)s failed against your baron at %(cell)s, %(sums)s.",
            name=voice.name(knight.seat),
            cell=listed(side.cell for side in held),
            sums=sums,
        )
        yield _Outcome(_Kind.HELD, held[0].seat, text, by_another=True)
        return
    best = max(fight.opponents, key=lambda side: side.strength)
    text = voice.owns(
        knight.seat,
        "%(whose)s knight at %(cell)s failed against %(whom)s, %(sums)s.",
        cell=knight.cell,
        whom=voice.whom(best.seat),
        sums=sums,
    )
    yield _Outcome(_Kind.WENT_BACK, knight.seat, capitalised(text), mover != knight.seat)


def _fall(fell: events.Fell, fight: events.Fought | None, voice: Voice) -> _Outcome:
    text = _line(fell, voice)
    if fight and fell.seat == voice.reader:
        baron = next(side for side in fight.opponents if side.cell == fell.cell)
        text = _(
            "%(name)s beat your baron at %(cell)s, %(sums)s. Your honour: %(honour)s.",
            name=voice.name(fight.knight.seat),
            cell=fell.cell,
            sums=_sums(fight, baron),
            honour=names.signed(fell.honour),
        )
    return _Outcome(_Kind.FELL, fell.seat, text, by_another=True, honour=fell.honour)


def _founding(
    founded: events.Founded, fight: events.Fought | None, mover: Seat | None, voice: Voice
) -> _Outcome:
    seat, gain = founded.seat, {"cell": founded.cell, "honour": names.signed(founded.honour)}
    # A fight against the reader is told as what was done to them.
    if fight and all(side.seat != voice.reader for side in fight.opponents):
        text = voice.did(
            seat,
            "%(who)s won a barony at %(cell)s, %(sums)s: %(honour)s honour.",
            sums=_sums(fight),
            **gain,
        )
    elif seat == voice.reader and mover and mover != seat:
        text = _(
            "%(name)s completed your barony at %(cell)s: %(honour)s honour.",
            name=voice.name(mover),
            **gain,
        )
    else:
        text = voice.did(seat, "%(who)s founded a barony at %(cell)s: %(honour)s honour.", **gain)
    return _Outcome(_Kind.FOUNDED, seat, text, mover != seat, founded.honour)


def _sums(fight: events.Fought, opponent: events.Side | None = None) -> str:
    """Return the knight's sum against that opponent's, or else against the best."""
    other = opponent.strength if opponent else max(side.strength for side in fight.opponents)
    own = fight.knight.strength
    return _("%(own)s to %(other)s", own=number_text(own), other=number_text(other))


def _by_kind(outcomes: Sequence[_Outcome]) -> list[list[_Outcome]]:
    groups = ([outcome for outcome in outcomes if outcome.kind is kind] for kind in _Kind)
    return list(filter(None, groups))


def _counted(alike: Sequence[_Outcome], voice: Voice) -> str:
    """Return one sentence for a seat's outcomes of one kind."""
    seat, count = alike[0].seat, len(alike)
    total = {
        "baronies": ngettext("%(num)d barony", "%(num)d baronies", count),
        "honour": names.signed(sum(outcome.honour for outcome in alike)),
    }
    match alike[0].kind:
        case _Kind.FOUNDED:
            return voice.did(seat, "%(who)s founded %(baronies)s: %(honour)s honour.", **total)
        case _Kind.FELL:
            return voice.did(seat, "%(who)s lost %(baronies)s: %(honour)s honour.", **total)
        case _Kind.WENT_BACK:
            return voice.did(seat, "%(who)s took back %(knights)s.", knights=_knights(count))
        case _Kind.HELD:
            return ngettext("You held off %(num)d attack.", "You held off %(num)d attacks.", count)
    return alike[0].text


def _moves(seat: Seat, moves: Sequence[Event], voice: Voice) -> str:
    """Return one sentence for a seat's moves."""
    laid = [move for move in moves if isinstance(move, events.Laid)]
    knights = [move for move in moves if isinstance(move, events.Knighted)]
    if len(laid) > 1 or (laid and len(knights) > 1):
        tiles = ngettext("%(num)d tile", "%(num)d tiles", len(laid))
        if not knights:
            return voice.did(seat, "%(who)s laid %(tiles)s.", tiles=tiles)
        both = {"tiles": tiles, "knights": _knights(len(knights))}
        return voice.did(seat, "%(who)s laid %(tiles)s and placed %(knights)s.", **both)
    if laid and knights:
        both = {"tile": names.terrain(laid[0].terrain), "cell": knights[0].cell}
        return voice.did(seat, "%(who)s laid the %(tile)s and put a knight at %(cell)s.", **both)
    return _line(laid[0] if laid else moves[-1], voice)


def _knights(count: int) -> str:
    return ngettext("%(num)d knight", "%(num)d knights", count)


def _line(event: Event, voice: Voice) -> str:
    return narrate(event, voice)[0].text
