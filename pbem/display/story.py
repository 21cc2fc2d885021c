"""A match's history in words."""

from collections import defaultdict
from dataclasses import dataclass

from pbem.games.log import play_through
from pbem.games.voice import Passage, Voice
from pbem.matches.table import Table
from pbem.store.tables import Incident, IncidentKind


@dataclass(frozen=True)
class Story:
    moments: list[tuple[int, Passage]]
    """Each passage, with the step at which it happened."""

    @classmethod
    def of(cls, table: Table, number: int | None) -> "Story":
        game, voice = table.game, Voice(number, table.names)
        told: dict[int, list[Passage]] = defaultdict(list)
        for incident in table.incidents():
            told[incident.step].append(Passage(_incident(incident, voice)))
        log = [entry.body for entry in table.log()]
        for step, (_state, events) in enumerate(play_through(game, table.first_state(), log)):
            for event in events:
                if event.visible_to(number):
                    told[step] += game.narrate(event, voice)
        return cls([(step, passage) for step in sorted(told) for passage in told[step]])

    def since(self, step: int) -> list[Passage]:
        return [passage for at, passage in self.moments if at >= step]

    def between(self, first: int, end: int) -> list[Passage]:
        return [passage for at, passage in self.moments if first <= at < end]


def _incident(incident: Incident, voice: Voice) -> str:
    match incident.kind:
        case IncidentKind.RESIGNED:
            return voice.did(incident.seat, "%(who)s resigned.")
        case IncidentKind.FORFEITED:
            return voice.did(incident.seat, "%(who)s missed too many turns, and left the match.")
    return voice.did(incident.seat, "%(who)s ran out of time, so the bot played that turn.")
