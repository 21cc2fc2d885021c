"""The mails that go with a league's season. Each gives None if it no longer needs sending."""

from pbem.display.league_tables import LeagueTable, division_title
from pbem.display.league_terms import terms_lines
from pbem.display.promises import turn_promise
from pbem.display.times import moment_text
from pbem.games import all_games
from pbem.language import _, listed, ngettext
from pbem.leagues.browsing import champions, schedule_of
from pbem.leagues.context import DivisionContext, Ranked
from pbem.leagues.promotion import Arrival, Zone
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.league_parts import league_letter, own_url, table_blocks
from pbem.mail.letters.letter import Aside, Block, Buttons, Letter, Link, Links, Text
from pbem.players.profiles import shown_name
from pbem.store.tables import Division, Entry, Membership, Season


def season(context: LetterContext) -> Letter | None:
    if (division := _own_division(context)) is None or division.season.ended_at:
        return None
    own = _own_entry(context, division)
    heading = _("Season %(number)d has begun", number=division.season.number)
    terms: list[Block] = [
        Text(_("The terms"), strong=True),
        Aside(terms_lines(context.league, division.season)),
    ]
    if isinstance(division, DivisionContext):
        lot, blocks = _own_lot(context, division, own)
        return league_letter(context, _("It has begun"), [Text(lot, strong=True), *blocks, *terms])
    others = [entry for entry in division.entries.values() if entry is not own]
    words = {
        "division": division_title(division.row.level, division.row.name),
        "others": listed(map(division.name, others)),
    }
    facts = [
        _("You play in %(division)s, with %(others)s.", **words),
        ngettext(
            "You play %(num)d match of %(game)s.",
            "You play %(num)d matches of %(game)s.",
            sum(own.id in slot.entries for slot in schedule_of(context.session, division.row)),
            game=all_games()[division.terms.game].title,
        ),
        turn_promise(context.player),
    ]
    if division.season.ends_at:
        facts.append(_ends_text(context, division.season))
    if (name := division.name(own)) != shown_name(context.player):
        facts.append(_("Someone else here has your name, so you are %(name)s.", name=name))
    why, moved = _why_here(own, division.season), _who_has_moved(division, others)
    blocks = [
        *([Text(why, strong=True)] if why else []),
        Aside(facts),
        *((Text(_("Who has moved"), strong=True), Aside(moved)) if moved else ()),
        *terms,
    ]
    return league_letter(context, heading, blocks)


def progress(context: LetterContext) -> Letter | None:
    division = _own_division(context)
    if not isinstance(division, DivisionContext) or division.season.ended_at:
        return None
    own = _own_entry(context, division)
    if own.out or context.notice.details.get("news", own.told) != own.told:
        return None
    return league_letter(context, *_own_lot(context, division, own))


def _own_lot(
    context: LetterContext, division: DivisionContext, own: Entry
) -> tuple[str, list[Block]]:
    field = division.field(with_names=True)
    heading, text = division.format.progress(field, own.id)
    blocks: list[Block] = [Text(text)] if text else []
    if division.format.challenges(field, own.id):
        blocks.append(Buttons([Link(_("Challenge someone"), own_url(context))]))
    return heading, [*blocks, *table_blocks(context, LeagueTable.of(division))]


def _why_here(own: Entry, running: Season) -> str | None:
    reasons: dict[str | None, str] = {
        Arrival.PROMOTED: _("You have gone up, as you finished in a promotion place."),
        Arrival.FILLED_A_GAP: _(
            "You have moved up, as a place came free and you were next in line."
        ),
        Arrival.SPARED: _("You stay in your division after all, as a place came free."),
        Arrival.RELEGATED: _("You have gone down, as you finished in a relegation place."),
        Arrival.CROWDED_OUT: _(
            "You have gone down, as you were in danger and your division had grown too large."
        ),
        Arrival.WAS_OUT: _("You have gone down, as you were out last season."),
        Arrival.PLACED: _("The organiser has chosen your division."),
        Arrival.MERGED: _("Your division had too few for a table, so it has joined this one."),
    }
    if own.arrival == Arrival.NEW and running.number > 1:
        return _("You did not play last season, so you start behind those who did.")
    return reasons.get(own.arrival)


def _who_has_moved(division: Ranked, others: list[Entry]) -> list[str]:
    labels = {
        Arrival.PROMOTED: _("Promoted"),
        Arrival.FILLED_A_GAP: _("Moved up to fill a gap"),
        Arrival.SPARED: _("Not relegated after all, as a place came free"),
        Arrival.RELEGATED: _("Relegated"),
        Arrival.CROWDED_OUT: _("Moved down from a division that was too large"),
        Arrival.WAS_OUT: _("Moved down after being out"),
        Arrival.PLACED: _("Placed here by the organiser"),
        Arrival.MERGED: _("From a division that was too small"),
        **({Arrival.NEW: _("New, or back")} if division.season.number > 1 else {}),
    }
    return [
        f"{label}: {listed(names)}"
        for arrival, label in labels.items()
        if (names := [division.name(entry) for entry in others if entry.arrival == arrival])
    ]


def standings(context: LetterContext) -> Letter | None:
    member, division = context.league.member(context.player.id), _own_division(context)
    if not (member and member.wants_standings and division) or division.season.ended_at:
        return None
    if isinstance(division, DivisionContext) and division.format.is_eliminated(
        division.field(), _own_entry(context, division).id
    ):
        return None
    week = max(1, (context.notice.created_at - division.season.started_at).days // 7)
    stop = Links([Link(_("Turn off this weekly mail"), own_url(context))])
    blocks = [*table_blocks(context, LeagueTable.of(division)), stop]
    if not division.format.is_tiered:
        return league_letter(context, _("How it stands after week %(week)d", week=week), blocks)
    return league_letter(context, _("The table after week %(week)d", week=week), blocks)


def last_week(context: LetterContext) -> Letter | None:
    if (
        (division := _own_division(context)) is None
        or division.season.ended_at
        or not division.season.ends_at
        or division.season.ends_at <= context.now
    ):
        return None
    rule = _(
        "A match that is still running then is decided by its scores after the last full round. "
        "One that has not begun counts for nobody."
    )
    table = table_blocks(context, LeagueTable.of(division))
    blocks = [Text(_ends_text(context, division.season)), Text(rule), *table]
    return league_letter(context, _("The season’s last week"), blocks)


def final_table(context: LetterContext) -> Letter | None:
    if (division := _own_division(context)) is None or not division.season.ended_at:
        return None
    league, table = context.league, LeagueTable.of(division)
    blocks, member = table_blocks(context, table), league.member(context.player.id)
    if best := champions(league, division.season):
        blocks.insert(0, Text(_champions_text(context, best), strong=True))
    if league.row.closed:
        blocks.append(Text(_("That was this league’s last season. Thank you for playing!")))
    elif member and member.state == Membership.ACTIVE:
        if not member.sits_out and (move := _move(context, table, member.next_level)):
            blocks.insert(0, Text(move, strong=True))
        if league.row.starts_at and not member.sits_out:
            start = moment_text(league.row.starts_at, context.player.zone)
            blocks += [
                Text(_("The next season starts on %(start)s, and you are in it.", start=start)),
                Links([Link(_("Sit out the next season"), own_url(context))]),
            ]
    heading = _("The final table of season %(number)d", number=division.season.number)
    if not league.format.is_tiered:
        heading = _("How season %(number)d ended", number=division.season.number)
    return league_letter(
        context, _("How it ended") if league.terms.seasons == 1 else heading, blocks
    )


def _champions_text(context: LetterContext, best: dict[int, str]) -> str:
    if context.player.id in best:
        return _("The title is yours. Congratulations!")
    return _("The title goes to %(names)s.", names=listed(best.values()))


def _move(context: LetterContext, table: LeagueTable, chosen: int | None) -> str | None:
    def title(level: int) -> str:
        return division_title(level, "".join(context.league.row.division_names[level - 1 : level]))

    level = table.division.row.level
    if chosen:
        return _("The organiser has put you in %(division)s next season.", division=title(chosen))
    match next((row.zone for row in table.rows if row.player.id == context.player.id), None):
        case Zone.UP:
            return _("You go up to %(division)s!", division=title(level - 1))
        case Zone.DOWN:
            return _("You go down to %(division)s.", division=title(level + 1))
        case Zone.AT_RISK:
            return _("You may go down to %(division)s.", division=title(level + 1))
    return None


def _own_division(context: LetterContext) -> Ranked | None:
    league = context.league
    played = league.seasons[context.notice.details["season"] - 1]
    entry = league.entry(played, context.player.id)
    return league.results(played, Division.id == entry.division_id)[0] if entry else None


def _own_entry(context: LetterContext, division: Ranked) -> Entry:
    return next(one for one in division.entries.values() if one.player_id == context.player.id)


def _ends_text(context: LetterContext, running: Season) -> str:
    assert running.ends_at is not None
    return _("The season ends on %(end)s.", end=moment_text(running.ends_at, context.player.zone))
