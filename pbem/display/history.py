"""A match's past, in words and board by board, as its reader could see it at the time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from pbem.db.tables import Incident, IncidentKind
from pbem.display.perspective import Perspective
from pbem.gamekit.log import play_through
from pbem.gamekit.voice import Passage, Voice
from pbem.language import _
from pbem.matches.context import MatchContext


@dataclass(frozen=True)
class Frame:
    """One board of a replay."""

    step: int
    perspective: Perspective


def frames(match: MatchContext, number: int | None) -> list[Frame]:
    """Return each position at which somebody had to move, and the last one.

    A position is skipped if it looks to this viewer like the one before.
    """
    game, voice = match.game, Voice(number, match.names)
    log = [entry.body for entry in match.log()]
    found: list[Frame] = []
    was_sealed = False
    start = match.first_state()
    for step, (state, events) in enumerate(chain([(start, [])], play_through(game, start, log))):
        # Sealed moves entered the log together, so nobody ever saw a position between them.
        between_seals = was_sealed and game.sealed(state) and not events
        was_sealed = game.sealed(state)
        is_last = step > 0 and step == len(log)
        if between_seals or not (game.waiting(state) or is_last):
            continue
        perspective = Perspective(game, voice, game.view(state, number))
        if not found or perspective.view != found[-1].perspective.view:
            found.append(Frame(step, perspective))
    return found


def story_since(match: MatchContext, number: int | None, step: int) -> list[Passage]:
    """Return all that has happened from this step on, as a seat or a spectator may know it."""
    passages = story_between(match, number, step, match.step + 1)
    # A round in which nothing has happened yet needs no heading.
    is_empty = passages and passages[-1].heading and not passages[-1].cards
    return passages[:-1] if is_empty else passages


def story_between(match: MatchContext, number: int | None, first: int, end: int) -> list[Passage]:
    """Return what happened from step `first`, and before step `end`."""
    game, voice = match.game, Voice(number, match.names)
    told: dict[int, list[Passage]] = defaultdict(list)
    for incident in match.incidents():
        if first <= incident.step < end:
            told[incident.step].append(Passage(_incident_text(match, incident, voice)))
    if first < match.step:
        start, state = match.latest_snapshot(first)
        log = [entry.body for entry in match.log(start, end)]
        for step, (_state, events) in enumerate(play_through(game, state, log), start):
            for event in events:
                if step >= first and event.visible_to(number):
                    told[step] += game.narrate(event, voice)
    return [passage for step in sorted(told) for passage in told[step]]


def headlines(passages: Sequence[Passage], latest_only: bool = False) -> str:
    """Return the news in a line or two: what its game thinks most important, or else the last."""
    marked = [] if latest_only else [passage.headline for passage in passages if passage.headline]
    if marked:
        return " ".join(marked[-2:])
    for passage in reversed(passages):
        if passage.cards:
            return passage.headline
        if not passage.heading:
            return passage.text
    return ""


def _incident_text(match: MatchContext, incident: Incident, voice: Voice) -> str:
    match incident.kind:
        case IncidentKind.RESIGNED:
            return voice.did(incident.seat, "%(who)s resigned.")
        case IncidentKind.FORFEITED:
            return voice.did(incident.seat, "%(who)s missed too many turns, and left the match.")
        case IncidentKind.WITHDRAWN if match.seat(incident.seat).player_id is None:
            bot = voice.name(incident.seat)
            return _("%(bot)s sits in for someone who has dropped out.", bot=bot)
        case IncidentKind.WITHDRAWN:
            return voice.did(incident.seat, "%(who)s dropped out, and so left this match.")
        case IncidentKind.RESTORED:
            return voice.did(incident.seat, "%(who)s got the seat back from the organiser.")
        case IncidentKind.REPLACED:
            return voice.did(incident.seat, "%(who)s took over the seat from another player.")
        case IncidentKind.LAST_DAY:
            return _("The season ended, so the scores after the last full round decide.")
        case IncidentKind.RULED:
            return _("A ruling by the organiser ended the match.")
    return voice.did(incident.seat, "%(who)s ran out of time, so the bot played that turn.")
