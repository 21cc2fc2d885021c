"""The mails about invitations and open tables, and those to a host who has no seat."""

from sqlmodel import select

from pbem.db import mails
from pbem.db.tables import InvitationAnswer, MatchStatus, Notice, NoticeStatus
from pbem.db.tokens import Purpose
from pbem.display.club_texts import who_sees
from pbem.display.invitations import brief_terms, note_for
from pbem.display.match_names import match_title
from pbem.display.match_terms import table_facts, table_title
from pbem.display.pictures import cover
from pbem.display.scoreboard import scoreboard, verdict
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Letter, Link
from pbem.mail.letters.templates import fill, writer
from pbem.matches.context import MatchContext
from pbem.matches.invitations import guest_name, is_unreached_guest
from pbem.matches.open_tables import open_tables
from pbem.players.profiles import is_deleted

_MOST_TABLES = 12


@writer.register
def invitation(mail: mails.Invitation, context: LetterContext) -> Letter | None:
    match, seat = context.match, context.seat
    is_open = match.row.status == MatchStatus.OPEN and seat.answer == InvitationAnswer.INVITED
    if not (is_open and context.holds_seat) or context.player.refuses_invitations:
        return None
    return fill(
        context,
        url=context.seat_url(Purpose.INVITATION),
        cover=cover(match.row.game, context.language),
        note=note_for(match, context.player),
        terms=brief_terms(match, seat),
        who_sees=who_sees(context.club, in_league=False),
    )


@writer.register
def declined(mail: mails.Declined, context: LetterContext) -> Letter | None:
    match, seat = context.match, context.seat
    if match.row.status != MatchStatus.OPEN or seat.answer != InvitationAnswer.DECLINED:
        return None
    guest = match.player(seat)
    return fill(context, name=guest_name(match, seat), is_deleted=guest and is_deleted(guest))


@writer.register
def guest_unreached(mail: mails.GuestUnreached, context: LetterContext) -> Letter | None:
    match, seat = context.match, context.seat
    if match.row.status != MatchStatus.OPEN or not is_unreached_guest(match, seat):
        return None
    return fill(context, name=guest_name(match, seat), address=seat.typed_address)


@writer.register
def cancelled(mail: mails.Cancelled, context: LetterContext) -> Letter | None:
    answer = context.seat.answer
    had_accepted = mail.was_seated or (context.holds_seat and answer == InvitationAnswer.ACCEPTED)
    if not had_accepted and (context.player.refuses_invitations or not _was_invited(context)):
        return None
    return fill(context, host=context.match.host, is_seat_free=answer == InvitationAnswer.FREE)


def _was_invited(context: LetterContext) -> bool:
    """Return whether the invitation had left before it was withdrawn."""
    sent = select(Notice.id).where(
        Notice.player_id == context.player.id,
        Notice.seat_id == context.seat.id,
        Notice.kind == mails.Invitation.kind,
        Notice.status == NoticeStatus.SENT,
    )
    return context.session.exec(sent).first() is not None


@writer.register
def tables(mail: mails.Tables, context: LetterContext) -> Letter | None:
    found = open_tables(context.session, context.player.id, context.now)
    if not (found and context.player.tables_told_at):
        return None
    return fill(context, tables=[_table_link(context, match) for match in found[:_MOST_TABLES]])


def _table_link(context: LetterContext, match: MatchContext) -> Link:
    token = context.site.signer.sign(Purpose.TABLE, context.player, text=match.id)
    note = " ".join(table_facts(match)[:-1])
    return Link(table_title(match), context.url(Purpose.TABLE, token), note)


@writer.register
def hosted(mail: mails.Hosted, context: LetterContext) -> Letter | None:
    match = MatchContext.load(context.session, mail.match, context.now)
    if match.row.status != mail.status:
        return None
    if mail.status == MatchStatus.CANCELLED:
        return fill(context, "hosted-lapsed", game=match.game)
    is_over = not match.running
    return fill(
        context,
        match_title=match_title(match, None),
        verdict=verdict(match, None) if is_over else None,
        scoreboard=scoreboard(match, None) if is_over else None,
        url=context.members_url("watch", match.row.spectator_key),
    )
