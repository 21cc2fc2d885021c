"""A match's history in words."""

from collections import defaultdict
from dataclasses import dataclass

from pbem.gamekit.log import play_through
from pbem.gamekit.voice import Passage, Voice
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.store.tables import Incident, IncidentKind


@dataclass(frozen=True)
class Story:
    moments: list[tuple[int, Passage]]
    """Each passage, with the step at which it happened."""

    @classmethod
    def of(cls, match: MatchContext, number: int | None) -> "Story":
        game, voice = match.game, Voice(number, match.names)
        told: dict[int, list[Passage]] = defaultdict(list)
        for incident in match.incidents():
            told[incident.step].append(Passage(_incident(match, incident, voice)))
        log = [entry.body for entry in match.log()]
        for step, (_state, events) in enumerate(play_through(game, match.first_state(), log)):
            for event in events:
                if event.visible_to(number):
                    told[step] += game.narrate(event, voice)
        return cls([(step, passage) for step in sorted(told) for passage in told[step]])

    def since(self, step: int) -> list[Passage]:
        passages = [passage for at, passage in self.moments if at >= step]
        # A round in which nothing has happened yet needs no heading.
        is_empty = passages and passages[-1].heading and not passages[-1].cards
        return passages[:-1] if is_empty else passages

    def between(self, first: int, end: int) -> list[Passage]:
        return [passage for at, passage in self.moments if first <= at < end]


def _incident(match: MatchContext, incident: Incident, voice: Voice) -> str:
    match incident.kind:
        case IncidentKind.RESIGNED:
            return voice.did(incident.seat, "%(who)s resigned.")
        case IncidentKind.FORFEITED:
            return voice.did(incident.seat, "%(who)s missed too many turns, and left the match.")
        case IncidentKind.WITHDRAWN if match.seat(incident.seat).player_id is None:
            bot = voice.name(incident.seat)
            return _("%(bot)s sits in for someone who has left the league.", bot=bot)
        case IncidentKind.WITHDRAWN:
            return voice.did(incident.seat, "%(who)s left the league, and so this match.")
        case IncidentKind.RESTORED:
            return voice.did(incident.seat, "%(who)s got the seat back from the organiser.")
        case IncidentKind.REPLACED:
            return voice.did(incident.seat, "%(who)s took over the seat from another player.")
        case IncidentKind.LAST_DAY:
            return _("The season ended, so the scores after the last full round decide.")
        case IncidentKind.RULED:
            return _("The organiser ended the match, and set its result.")
    return voice.did(incident.seat, "%(who)s ran out of time, so the bot played that turn.")
