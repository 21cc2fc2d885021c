"""The mails about who is in a league, to its members and its organisers."""

from collections import defaultdict
from datetime import timedelta

from pbem.db import mails
from pbem.db.tables import Entry, Membership, Organiser, Player
from pbem.leagues.members.joining import known_as
from pbem.leagues.members.news import organiser_ids
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Letter
from pbem.mail.letters.templates import fill, writer
from pbem.times import end_of_day

_MOST_NAMES = 200


@writer.register
def news(mail: mails.LeagueNews, context: LetterContext, **values: object) -> Letter | None:
    """The writer of all news that has none of its own, and the end of those that have."""
    is_own = mail.about == context.player.id
    if not (mail.tells_its_subject if is_own else mail.tells_others):
        return None
    if mail.about:
        values["name"] = _name(mail, context, mail.about)
        values["has_gone"] = context.session.get_one(Player, mail.about).banned
    if mail.by:
        values["by"] = context.league.name(mail.by)
    organises = context.player.id in organiser_ids(context.league)
    return fill(context, is_own=is_own, organises=organises, **values)


@writer.register
def entry_news(mail: mails.EntryNews, context: LetterContext) -> Letter | None:
    entry = context.session.get(Entry, mail.entry) if mail.entry else None
    division = context.league.division(entry.division_id) if entry else None
    if division and (mail.entry in division.out) != mail.expects_out:
        return None
    return news(mail, context, division=None if mail.about == context.player.id else division)


@writer.register
def substitute_news(mail: mails.SubstituteNews, context: LetterContext) -> Letter | None:
    return news(mail, context, other=_name(mail, context, mail.other))


@writer.register
def reopened(mail: mails.Reopened, context: LetterContext) -> Letter | None:
    return news(mail, context) if context.league.running_season else None


@writer.register
def started_without(mail: mails.StartedWithout, context: LetterContext) -> Letter | None:
    is_silent = context.member and context.member.state == Membership.INVITED
    return fill(context) if is_silent and not context.player.refuses_invitations else None


@writer.register
def start_moved(mail: mails.StartMoved, context: LetterContext) -> Letter | None:
    return news(mail, context) if context.league.row.starts_at == mail.to else None


@writer.register
def too_few(mail: mails.TooFew, context: LetterContext) -> Letter | None:
    return news(mail, context) if context.league.row.starts_at else None


@writer.register
def organiser_asked(mail: mails.OrganiserAsked, context: LetterContext) -> Letter | None:
    asked = context.session.get(Organiser, (mail.league, context.player.id))
    return news(mail, context) if asked and not asked.accepted else None


@writer.register
def no_organiser(mail: mails.NoOrganiser, context: LetterContext) -> Letter | None:
    return None if context.league.organisers() else news(mail, context)


@writer.register
def answers(mail: mails.Answers, context: LetterContext) -> Letter | None:
    league, found = context.league, defaultdict(list)
    since = end_of_day(mail.day - timedelta(days=1), league.row.zone)
    until = end_of_day(mail.day, league.row.zone)
    for member in league.members(Membership.ACTIVE, Membership.DECLINED):
        is_new = member.answered_at and since <= member.answered_at < until
        if is_new and member.player_id != context.player.id:
            found[member.state, member.sits_out].append(member.player_id)
    groups = {
        "playing": found[Membership.ACTIVE, False],
        "sitting_out": found[Membership.ACTIVE, True],
        "declining": found[Membership.DECLINED, False],
    }
    if not any(groups.values()) or context.player.id not in organiser_ids(league):
        return None
    named = {
        key: ([_name(mail, context, one) for one in ids[:_MOST_NAMES]], len(ids[_MOST_NAMES:]))
        for key, ids in groups.items()
    }
    return fill(context, silent=len(league.members(Membership.INVITED)), **named)


def _name(mail: mails.LeagueNews, context: LetterContext, player_id: int) -> str:
    """Return an organiser's own name, and for a member the one that the league knows."""
    league = context.league
    name, member = league.name(player_id), league.member(player_id)
    if member is None or player_id == mail.by or player_id in organiser_ids(league):
        return name
    return known_as(member, context.session.get_one(Player, player_id), name)
