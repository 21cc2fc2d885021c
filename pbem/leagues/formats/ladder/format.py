"""The rules and the words of a ladder."""

from __future__ import annotations

from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlmodel import col, func, select

from pbem.db import mails
from pbem.db.tables import Entry, Membership
from pbem.language import N_, _, listed
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import (
    Change,
    DrawnDivision,
    Format,
    Mark,
    Pairing,
    Progress,
    standings_data,
)
from pbem.leagues.formats.ladder.rungs import MOST_TAKEN, REACH, Rungs, is_closed, last_move
from pbem.leagues.standings import Line, standings
from pbem.leagues.terms import SeasonTerms

if TYPE_CHECKING:
    from pbem.leagues.context import LeagueContext

_IDLE_AFTER = timedelta(days=21)
_SINKS_EVERY = timedelta(days=7)
"""Counted from the warning, so that nobody sinks unwarned after an outage."""


class Ladder(Format):
    key = "ladder"
    title = N_("Ladder")
    gist = N_("Join at any time, challenge someone above you, and take their rung if you win.")
    invitation = N_("%(name)s invites you to a %(game)s ladder")
    noun = season_noun = N_("ladder")
    place_title = N_("Rung")
    takes_latecomers = True
    most_players = 512
    review_every = timedelta(days=1)

    def draw(self, league: LeagueContext, by_rating: list[int]) -> list[DrawnDivision]:
        last = (division for season in league.seasons[-1:] for division in league.divisions(season))
        rungs = {line.entry.player_id: line.place for one in last for line in one.standings()}
        return super().draw(league, sorted(by_rating, key=lambda p: rungs.get(p, len(rungs) + 1)))

    def admit(self, division: DivisionContext) -> None:
        league, entries = division.league, {e.player_id: e for e in division.entries.values()}
        for member in [] if league.row.closed else league.members(Membership.ACTIVE):
            entry = entries.get(member.player_id)
            if entry is None or entry.id in division.out:
                _start_at_the_bottom(division, entry or _new_entry(division, member.player_id))

    def next_fixtures(self, division: DivisionContext) -> list[Pairing]:
        rungs, pairings = Rungs(division), []
        willing = {one.player_id for one in division.league.members() if one.wants_pairing}
        for player in rungs.order:
            if division.entries[player].player_id in willing and player not in rungs.playing:
                # Whoever has nobody above to challenge gives someone below their chance.
                options = rungs.challenges(player) or rungs.challenges(player, downwards=True)
                if options:
                    pairings.append(options[min(options, key=partial(rungs.last_met, player))])
                    rungs.count_match(pairings[-1].entries)
        return pairings

    def upkeep(self, division: DivisionContext) -> None:
        rungs, now, changed = Rungs(division), division.now.isoformat(), {}
        for player, below in zip(rungs.order, [*rungs.order[1:], None], strict=False):
            notes = division.entries[player].notes
            kept = {"sank": notes.get("sank", [])}
            if player in rungs.playing or not rungs.challenges(player):
                changed[player] = kept
            elif "idle_since" not in notes:
                changed[player] = kept | {"idle_since": now}
            elif "warned_at" not in notes:
                if below and _is_idle(division, player):
                    changed[player] = notes | {"warned_at": now}
            elif (
                _age(division, notes["warned_at"]) >= _SINKS_EVERY
                and below
                and not _is_idle(division, below)
            ):
                changed[player] = notes | {"warned_at": now, "sank": [*kept["sank"], [now, below]]}
        for player, notes in changed.items():
            division.entries[player].notes = notes

    def is_over(self, division: DivisionContext) -> bool:
        return is_closed(division) and not division.open_fixtures

    def standings(self, division: DivisionContext) -> list[Line]:
        lines = {
            one.entry.id: one for one in standings(division.entries.values(), division.fixtures)
        }
        order = Rungs(division).order
        for rung, player in enumerate(order, 1):
            lines[player].place = rung
        return [lines[player] for player in order]

    def position(self, division: DivisionContext, entry_id: int) -> str:
        order = Rungs(division).order
        return _rung_text(order.index(entry_id) + 1, len(order))

    def told_position(self, league: LeagueContext, entry: Entry) -> str:
        if not entry.told.get("rung") or league.has_unswept_match():
            return ""
        lowest = select(func.max(col(Entry.told)["rung"].as_integer()))
        count = league.session.exec(lowest.where(Entry.division_id == entry.division_id)).one()
        return _rung_text(entry.told["rung"], count)

    def statuses(self, division: DivisionContext) -> dict[int, tuple[str, int | None]]:
        def key(entry: Entry) -> str:
            # A warning that has lapsed is no news, so the key keeps to the last one.
            warning = entry.notes.get("warned_at") or entry.told.get("news", "").partition("|")[2]
            return f"{[one.id for one in division.fixtures_of(entry.id) if one.is_open]}|{warning}"

        rungs = {player: rung for rung, player in enumerate(Rungs(division).order, 1)}
        return {entry.id: (key(entry), rungs.get(entry.id)) for entry in division.entries.values()}

    def outlook(self, terms: SeasonTerms, players: int) -> None:
        return None

    def rules(self, terms: SeasonTerms) -> list[str]:
        if terms.seats_per_match == 2:
            how = _(
                "Challenge someone up to %(rungs)d rungs above you. If you win, you swap rungs.",
                rungs=REACH,
            )
        else:
            how = _(
                "Challenge someone up to %(rungs)d rungs above you, and neighbours fill the table. "
                "Then you all share out your rungs by place.",
                rungs=REACH,
            )
        return [
            _("You start at the bottom.") + " " + how,
            _(
                "You make one challenge at a time, and take up to %(most)d. Nobody on vacation can "
                "be challenged, nor someone you have played in the last week.",
                most=min(MOST_TAKEN, terms.at_once),
            ),
            _(
                "After three weeks without a match that you could have had, we warn you. "
                "Then you sink by a rung each week."
            ),
        ]

    def end_rule(self, league: LeagueContext, terms: SeasonTerms, limit: str, left: int) -> str:
        if limit:
            return limit + " " + (_("Another season follows.") if left else _("No other follows."))
        if league.row.closed:
            return _("This %(league)s is closed.", **self.words)
        return _("It goes on until the organiser closes it.")

    def season_title(self, league: LeagueContext, number: int) -> str:
        has_an_end = league.terms.days or league.terms.last_day or len(league.seasons) > 1
        return super().season_title(league, number) if has_an_end else ""

    def final_heading(self, division: DivisionContext) -> str:
        is_one_of_many = self.season_title(division.league, division.season.number)
        return super().final_heading(division) if is_one_of_many else _("How it ended")

    def marks(self, division: DivisionContext, lines: list[Line]) -> dict[int, Mark]:
        playing = {player for one in division.open_fixtures for player in one.entries}
        warned = [line.entry.id for line in lines[:-1] if "warned_at" in line.entry.notes]
        return {
            **dict.fromkeys([] if is_closed(division) else warned, Mark(text=_("sinking"))),
            **dict.fromkeys(playing, Mark(text=_("playing"))),
            **dict.fromkeys([] if is_closed(division) else division.away, Mark(text=_("away"))),
        }

    def progress(
        self, division: DivisionContext, entry_id: int, change: Change | None = None
    ) -> Progress | None:
        rungs = Rungs(division)
        if entry_id not in rungs.order:
            return None
        rung, notes = rungs.order.index(entry_id) + 1, division.entries[entry_id].notes
        heading, lines = _("You are on rung %(rung)d", rung=rung), []
        is_warned = "warned_at" in notes and rung < len(rungs.order)
        if any(at == notes.get("warned_at") for at, _passed in notes.get("sank", ())):
            heading = _("You have sunk to rung %(rung)d", rung=rung)
        elif is_warned:
            heading = _("You are about to sink from rung %(rung)d", rung=rung)
        if change and change[0].rungs:
            heading = _move_text(*change[0].rungs, rung)
            lines += _why_moved(division, entry_id, *change)
        for fixture in (one for one in division.fixtures_of(entry_id) if one.is_open):
            others = listed(division.name(one) for one in fixture.entries if one != entry_id)
            if fixture.entries[0] == entry_id or fixture.slot:
                lines.append(_("You are playing %(names)s.", names=others))
            else:
                lines.append(_("%(name)s has challenged you.", name=others))
        may_challenge = bool(rungs.challenges(entry_id))
        if is_warned:
            lines.append(
                _("You have not played for a while. Until you do, you can lose a rung each week.")
            )
        elif may_challenge:
            lines.append(_("You can challenge someone now."))
        return Progress(heading, " ".join(lines), _("Challenge someone") if may_challenge else "")

    def as_json(self, divisions: list[DivisionContext]) -> dict[str, Any]:
        return {"standings": [line for one in divisions for line in standings_data(one)]}


def _new_entry(division: DivisionContext, player_id: int) -> Entry:
    session = division.league.session
    entry = Entry(division_id=division.row.id, player_id=player_id, lot=0)
    session.add(entry)
    session.flush()
    division.entries[entry.id] = entry
    return entry


def _start_at_the_bottom(division: DivisionContext, entry: Entry) -> None:
    """Put an entry in with no forfeit against it. What it has given away stays so."""
    league, forfeits = division.league, division.forfeits.get(entry.id, ())
    entry.excused = [*entry.excused, *(forfeit.match_id for forfeit in forfeits)]
    entry.left_as, entry.told, entry.notes = None, {}, {"sank": entry.notes.get("sank", [])}
    entry.joined_at = [*entry.joined_at, league.now.isoformat()]
    division.reload()
    mail = mails.Progress(league=league.id, season=division.season.number)
    league.notify(mail, [entry.player_id], league.site.random_id(12))


def _rung_text(rung: int, count: int) -> str:
    return _("Rung %(rung)d of %(count)d", rung=rung, count=count)


def _move_text(was: int, rung: int, present: int) -> str:
    words = {"was": was, "rung": rung}
    if rung != present:  # Its mail has waited, and a newer one tells of the rest.
        return _("You went from rung %(was)d to rung %(rung)d", **words)
    if rung < was:
        return _("You are on rung %(rung)d, up from %(was)d", **words)
    return _("You are on rung %(rung)d, down from %(was)d", **words)


def _why_moved(
    division: DivisionContext, entry_id: int, mail: mails.Progress, at: datetime
) -> list[str]:
    """Return what changed the entry's rung at that time. A ruling speaks for itself."""
    names = division.league.names(mail.gone).values()
    lines = [_("%(name)s is no longer on the ladder.", name=name) for name in names]
    was, rung = mail.rungs or (0, 0)
    own = last_move(division, entry_id, at)
    if mail.ruling or was - rung == len(lines) or not own:
        return lines
    _at, places, fixture = own
    others = listed(division.name(one) for one in places if one != entry_id)
    if fixture:
        return [*lines, _("That follows from your match with %(names)s.", names=others)]
    if places[entry_id] == 1:
        return [*lines, _("%(name)s has not played for a while, and sank below you.", name=others)]
    return [*lines, _("You had not played for a while, and sank below %(name)s.", name=others)]


def _is_idle(division: DivisionContext, entry_id: int) -> bool:
    notes = division.entries[entry_id].notes
    return "idle_since" in notes and _age(division, notes["idle_since"]) >= _IDLE_AFTER


def _age(division: DivisionContext, moment: str) -> timedelta:
    return division.now - datetime.fromisoformat(moment)
