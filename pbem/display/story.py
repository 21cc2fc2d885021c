"""What happened in a stretch of a match, as its reader may know it: in full, and at a glance."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sqlmodel import col, select

from pbem.db.tables import Incident, IncidentKind, Turn
from pbem.display.match_names import brief_names
from pbem.drawing.scene import Scene
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.log import Happening, play_through
from pbem.gamekit.moves import Event
from pbem.gamekit.voice import Passage, Voice
from pbem.language import _
from pbem.matches.context import MatchContext


@dataclass(frozen=True)
class NewsLine:
    text: str
    emblem: int | None = None
    """The seat whose emblem stands before it."""
    hits_reader: bool = False


@dataclass(frozen=True)
class Story:
    """The stretch from step `first`, and before step `end`. Without an end, it runs until now."""

    match: MatchContext = field(repr=False)
    reader: int | None
    first: int
    end: int | None = None

    @property
    def events(self) -> list[Event]:
        return [one.event for one in self._happenings]

    @cached_property
    def passages(self) -> list[Passage]:
        return [passage for passage, _event in self._told]

    @cached_property
    def illustrated(self) -> list[tuple[Passage, Scene | None]]:
        illustrate = self.match.game.illustrate
        return [(told, illustrate(one, self._voice) if one else None) for told, one in self._told]

    @cached_property
    def glance(self) -> list[NewsLine]:
        """What happened outside the rules, what was done to the reader, and who did what."""
        incidents = dict.fromkeys(text for _step, text in self._incidents)
        return [
            *map(NewsLine, incidents),
            *in_brief(self.match.game, self._happenings, brief_voice(self.match, self.reader)),
        ]

    @cached_property
    def _voice(self) -> Voice:
        return Voice(self.reader, self.match.names)

    @cached_property
    def _happenings(self) -> list[Happening]:
        if self.first >= self.match.step:
            return []
        start, state = self.match.latest_snapshot(self.first)
        log = [entry.body for entry in self.match.log(start, self.end)]
        return [
            Happening(step, log[step - start].get("seat"), event)
            for step, (_state, events) in enumerate(
                play_through(self.match.game, state, log), start
            )
            for event in events
            if step >= self.first and event.visible_to(self.reader)
        ]

    @cached_property
    def _incidents(self) -> list[tuple[int, str]]:
        return [
            (incident.step, _incident_text(self.match, incident, self._voice))
            for incident in self.match.incidents(since=self.first)
            if self.end is None or incident.step < self.end
        ]

    @cached_property
    def _told(self) -> list[tuple[Passage, Event | None]]:
        """The passages in order. An event stands beside its first."""
        at: dict[int, list[tuple[Passage, Event | None]]] = defaultdict(list)
        for step, text in self._incidents:
            at[step].append((Passage(text), None))
        for step, _mover, event in self._happenings:
            for number, passage in enumerate(self.match.game.narrate(event, self._voice)):
                at[step].append((passage, None if number else event))
        told = [one for step in sorted(at) for one in at[step]]
        # A round in which nothing has happened yet needs no heading.
        is_empty = told and told[-1][0].heading and not told[-1][0].cards
        return told[:-1] if is_empty else told


def last_round_step(match: MatchContext) -> int:
    """Return where the last round of turns began, which is a spectator's news."""
    has_ended = Turn.match_id == match.id, col(Turn.ended_at).is_not(None)
    latest = select(Turn.first_step).where(*has_ended).order_by(col(Turn.id).desc())
    return min(match.session.exec(latest.limit(len(match.seats))), default=0)


def brief_voice(match: MatchContext, reader: int | None) -> Voice:
    return Voice(reader, brief_names(match.names))


def in_brief(game: AnyGame, happenings: Sequence[Happening], voice: Voice) -> list[NewsLine]:
    """Return the reader's own deeds, what was done to them, and the others' as they moved."""
    if game.recap is None:
        return _headlines(game, happenings, voice)
    recap = game.recap([one.event for one in happenings], voice)
    last_moved = {one.mover: one.step for one in happenings}
    deeds = {
        seat: NewsLine(recap.deeds[seat], seat if game.has_emblems else None)
        for seat in sorted(recap.deeds, key=lambda seat: last_moved.get(seat, -1))
    }
    own = deeds.pop(voice.reader or 0, NewsLine(""))
    lines = own, NewsLine(recap.to_reader, hits_reader=True), *deeds.values()
    return [line for line in lines if line.text]


def _headlines(game: AnyGame, happenings: Sequence[Happening], voice: Voice) -> list[NewsLine]:
    """Return a line for each mover: the last two headlines of their moves, or else their last."""
    by_mover: dict[int | None, list[Passage]] = defaultdict(list)
    for _step, mover, event in happenings:
        by_mover[mover] += (p for p in game.narrate(event, voice) if p.headline or not p.heading)
    return [
        NewsLine(" ".join([one.headline for one in told if one.headline][-2:]) or told[-1].text)
        for told in by_mover.values()
        if told
    ]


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
