"""The mails about a league. Each gives None if it no longer needs sending."""

from collections.abc import Sequence

from pbem.display.league_tables import LeagueTable, points_text, ruling_text
from pbem.display.promises import turn_promise
from pbem.display.scoreboard import ScoreboardRow
from pbem.display.times import clock_text, day_text, moment_text
from pbem.games import all_games
from pbem.language import _, listed, ngettext
from pbem.leagues.browsing import schedule_of
from pbem.leagues.context import DivisionResults
from pbem.leagues.membership import member_token
from pbem.leagues.substitutes import offered_entry
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Aside, Block, Buttons, Letter, Link, Links, Results, Text
from pbem.store.tables import Division, Membership, NoticeKind, Player, Ruling, Season
from pbem.store.tokens import Purpose


def invitation(context: LetterContext) -> Letter | None:
    league, member = context.league, context.league.member(context.player.id)
    game, by = all_games()[league.terms.game], context.notice.details["by"]
    if member is None or league.row.closed or (by and context.player.refuses_invitations):
        return None
    heading = _("One more tap, and you are in")
    if by:
        name = context.session.get_one(Player, by).name
        heading = _("%(name)s invites you to a league of %(game)s", name=name, game=game.title)
    facts = [
        _(game.goal),
        _("You have up to %(count)d matches at once.", count=league.terms.at_once),
        _("You have %(clock)s.", clock=clock_text(league.terms.match_terms.clock)),
    ]
    if offered_entry(league, member):
        facts.append(_("You would take over another player’s place in the running season."))
    elif league.row.starts_at:
        closes = day_text(league.row.starts_at, league.row.zone)
        facts.append(_("Please answer by %(day)s.", day=closes))
    blocks: list[Block] = [
        Text(_("You play by email, whenever it suits you: see the table, and tap your move.")),
        Aside(facts),
        Buttons([Link(_("Answer the invitation"), _own_url(context))]),
        Links([Link(_("Read the rules"), context.public_url("rules", game.key))]),
    ]
    refuse = Link(_("Never get invitations from this site again"), f"{_own_url(context)}/refuse")
    return Letter(
        f"{league.row.name}: {heading}", league.row.name, heading, blocks, [Links([refuse])]
    )


def season(context: LetterContext) -> Letter | None:
    if (division := _own_division(context)) is None or division.season.ended_at:
        return None
    own = next(entry for entry in division.entries.values() if entry.player_id == context.player.id)
    others = listed(
        player.name for player in division.players.values() if player.id != own.player_id
    )
    facts = [
        _(
            "You are in division %(level)d, with %(others)s.",
            level=division.row.level,
            others=others,
        ),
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
    return _letter(
        context, _("Season %(number)d has begun", number=division.season.number), [Aside(facts)]
    )


def standings(context: LetterContext) -> Letter | None:
    member, division = context.league.member(context.player.id), _own_division(context)
    if not (member and member.wants_standings and division) or division.season.ended_at:
        return None
    week = (context.notice.created_at - division.season.started_at).days // 7
    stop = Links([Link(_("Turn off this weekly mail"), _own_url(context))])
    return _letter(
        context, _("The table after week %(week)d", week=week), [*_table(context, division), stop]
    )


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
    blocks = [Text(_ends_text(context, division.season)), Text(rule), *_table(context, division)]
    return _letter(context, _("The season’s last week"), blocks)


def final_table(context: LetterContext) -> Letter | None:
    if (division := _own_division(context)) is None:
        return None
    league, move = context.league, context.notice.details["move"]
    blocks, member = _table(context, division), league.member(context.player.id)
    if move:
        level = division.row.level + move
        up, down = (
            _("You go up to division %(level)d!", level=level),
            _("You go down to division %(level)d.", level=level),
        )
        blocks.insert(0, Text(up if move < 0 else down, strong=True))
    if league.row.closed:
        blocks.append(Text(_("That was this league’s last season. Thank you for playing!")))
    elif league.row.starts_at and member and member.state == Membership.ACTIVE:
        start = moment_text(league.row.starts_at, context.player.zone)
        blocks.append(
            Text(_("The next season starts on %(start)s, and you are in it.", start=start))
        )
        blocks.append(Links([Link(_("Sit out the next season"), _own_url(context))]))
    return _letter(
        context, _("The final table of season %(number)d", number=division.season.number), blocks
    )


def announcement(context: LetterContext) -> Letter:
    name = context.session.get_one(Player, context.notice.details["by"]).name
    lines = [line for line in context.notice.details["text"].splitlines() if line.strip()]
    return _letter(context, _("A message from %(name)s", name=name), [Aside(lines)])


def ruling(context: LetterContext) -> Letter:
    made = context.session.get_one(Ruling, context.notice.details["ruling"])
    reason = _("The reason: %(reason)s", reason=made.reason)
    return _letter(
        context, _("A ruling"), [Text(ruling_text(context.session, made)), Aside([reason])]
    )


def out(context: LetterContext) -> Letter:
    text = _(
        "Your time ran out for good in two matches, so we have taken you out of the league, and "
        "nobody is waiting for you. You are welcome back for the next season."
    )
    back = Buttons([Link(_("Come back"), _own_url(context))])
    return _letter(context, _("You are out for now"), [Text(text), back])


def organiser(context: LetterContext) -> Letter:
    heading, text = (
        _("You are now an organiser"),
        _("Sign in with this address to steer the league."),
    )
    if context.notice.details["too_few"]:
        heading = _("Too few players for a season")
        text = _("We will try again each week. You can invite more players, or close the league.")
    url = context.public_url("leagues", context.league.id, "organise")
    return _letter(context, heading, [Text(text), Buttons([Link(_("Organise the league"), url)])])


def _letter(context: LetterContext, heading: str, blocks: Sequence[Block]) -> Letter:
    league = context.league.row
    links = [Link(_("See the league"), _league_url(context))]
    if context.league.member(context.player.id):
        links.append(Link(_("Take a break, or leave"), _own_url(context)))
    return Letter(f"{league.name}: {heading}", league.name, heading, [*blocks, Links(links)])


def _league_url(context: LetterContext) -> str:
    """Return the league's page at the reader's division, though they may not be signed in."""
    query = {"player": context.player.id}
    if context.notice.kind == NoticeKind.FINAL_TABLE:
        query["season"] = context.notice.details["season"]
    return context.public_url("leagues", context.league.id, **query)


def _own_url(context: LetterContext) -> str:
    member = context.league.member(context.player.id)
    assert member is not None
    return context.url(Purpose.MEMBER, member_token(context.site, context.player, member))


def _own_division(context: LetterContext) -> DivisionResults | None:
    league = context.league
    played = league.seasons[context.notice.details["season"] - 1]
    entry = league.entry(played, context.player.id)
    return league.results(played, Division.id == entry.division_id)[0] if entry else None


def _ends_text(context: LetterContext, running: Season) -> str:
    assert running.ends_at is not None
    return _("The season ends on %(end)s.", end=moment_text(running.ends_at, context.player.zone))


def _table(context: LetterContext, division: DivisionResults) -> list[Block]:
    table = LeagueTable.of(division)
    rows = [
        ScoreboardRow(
            name=row.player.name,
            is_reader=row.player.id == context.player.id,
            score=points_text(row.line.points),
            place=row.line.place,
            note=row.note,
        )
        for row in table.rows
    ]
    title = Text(_("Division %(level)d", level=division.row.level), strong=True)
    return [title, Results(rows, _("Points")), *([Aside(table.ties)] if table.ties else [])]
