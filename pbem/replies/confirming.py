"""A yes or a no, by reply, to what we have asked: an invitation, or a wish."""

from datetime import date, datetime

from babel.dates import format_date
from sqlmodel import Session

from pbem.accounts import absence
from pbem.accounts.delivery import choose_delivery, unsubscribe
from pbem.db.mails import INVITATIONS, Ask, Deadline, Question, Stream
from pbem.db.notices import drop_queued
from pbem.db.tables import Delivery, InvitationAnswer, Membership, Notice, Organiser, Player
from pbem.display.league_terms import first_match_text
from pbem.display.match_terms import turn_promise
from pbem.errors import RefusedError
from pbem.language import _, locale
from pbem.leagues import organisers
from pbem.leagues.context import LeagueContext
from pbem.leagues.members import joining, substitutes
from pbem.matches import invitations
from pbem.matches.context import MatchContext
from pbem.matches.incidents import resign
from pbem.matches.rematches import ask_for_rematch
from pbem.players.contacts import adopt_typed_name
from pbem.site import Site
from pbem.times import local_day


def settle(site: Site, session: Session, player: Player, question: Question, accepts: bool) -> str:
    """Act on the answer, and return what to tell the player."""
    if question.what not in INVITATIONS:
        return _carry_out(site, session, player, question) if accepts else _nothing_changed()
    if question.seat:
        return _answer_match(site, session, player, question.seat, accepts)
    league = LeagueContext(site, session, str(question.league))
    if question.what == Ask.LEAGUE:
        return _answer_league(league, player, question, accepts)
    if (asked := session.get(Organiser, (league.id, player.id))) is None:
        raise _withdrawn()
    if asked.accepted and not accepts:
        return _("You are an organiser already. To stop, please use the organiser’s page.")
    organisers.answer(league, asked, player, accepts)
    return (
        _("You now organise this %(league)s too.", **league.words)
        if asked.accepted
        else _nothing_changed()
    )


def starts_nothing(site: Site, session: Session, question: Question) -> bool:
    """Return whether a yes only joins a league that has not started, and is easily taken back."""
    if question.what != Ask.LEAGUE or question.is_for_a_place:
        return False
    return LeagueContext(site, session, str(question.league)).running_season is None


def _carry_out(site: Site, session: Session, player: Player, question: Question) -> str:
    now = site.now()
    if question.what == Ask.UNSUBSCRIBE:
        unsubscribe(session, player, Stream.ALL, now)
        return _("You get no more mail from us. You can turn it on again in your settings.")
    if question.what == Ask.DIGEST:
        choose_delivery(session, player, Delivery.DIGEST, player.digest_hour, now)
        return _("From now on your turns come in one mail a day. Its hour is in your settings.")
    if question.seat is None:
        return _book_vacation(session, player, question.days, now)
    match, seat = MatchContext.at_seat(session, question.seat, now)
    if seat.player_id != player.id:
        raise RefusedError(_("This seat has been given to someone else."))
    if question.what == Ask.REMATCH:
        ask_for_rematch(site, match, seat)
        return _("You are in for a rematch. You get a mail when it is your turn.")
    resign(match, seat)
    return _("You have resigned.")


def _book_vacation(
    session: Session, player: Player, days: tuple[date, date] | None, now: datetime
) -> str:
    if days is None:
        raise RefusedError(_("Nothing is booked, as we don’t know the days."))
    first, last = max(days[0], local_day(now, player.zone)), days[1]
    if last < first:
        raise RefusedError(_("Nothing is booked, as those days have passed."))
    absence.book(session, player, first, (last - first).days + 1, now)
    # Our answer is the one mail about it.
    drop_queued(session, Deadline, Notice.player_id == player.id, now)
    day = format_date(last, "full", locale())
    return _("Your vacation is booked, and its last day is %(day)s. Enjoy it!", day=day)


def _answer_match(site: Site, session: Session, player: Player, seat_id: int, accepts: bool) -> str:
    match, seat = MatchContext.at_seat(session, seat_id, site.now())
    if seat.player_id != player.id:
        raise _withdrawn()
    if not accepts:
        if seat.answer != InvitationAnswer.DECLINED:
            invitations.decline(match, seat)
        return _("You have no seat in this match now.")
    invitations.require_not_cancelled(match)
    adopt_typed_name(player, seat.typed_name)
    invitations.accept(match, seat, player)
    return _("You are in!") + " " + turn_promise(player)


def _answer_league(league: LeagueContext, player: Player, question: Question, accepts: bool) -> str:
    if (member := league.member(player.id)) is None:
        raise _withdrawn()
    asked_at = question.at or league.site.now()
    # An earlier mail invited them to the league, and did not ask for this.
    is_for_a_place = member.offer and asked_at >= (member.invited_at or asked_at)
    has_seat = league.entry(league.running_season, player.id) is not None
    if accepts and question.is_for_a_place and not (member.offer or has_seat):
        raise _withdrawn()
    if accepts:
        adopt_typed_name(player, member.typed_name)
    if is_for_a_place and accepts:
        substitutes.take_place(league, member, player)
        return _("You are in!") + " " + turn_promise(player)
    if accepts:
        if member.state != Membership.ACTIVE:
            joining.join(league, player)
        if league.entry(league.running_season, player.id):
            return _("You are in the %(league)s", **league.words) + "."
        back_out = _("If you change your mind, you can leave by the link below.")
        when = first_match_text(league, player, has_joined=True)
        return " ".join((_("You are in!"), when, back_out))
    if is_for_a_place:
        joining.decline_place(league, member)
    elif member.state == Membership.INVITED:
        joining.withdraw(league, member)
    elif member.state == Membership.ACTIVE:
        return _(
            "You are in the %(league)s already. To leave it, please use the link below.",
            **league.words,
        )
    return _("Another time, then") + "."


def _withdrawn() -> RefusedError:
    return RefusedError(_("Your invitation no longer holds, and there is nothing for you to do."))


def _nothing_changed() -> str:
    return _("All right. Nothing has changed.")
