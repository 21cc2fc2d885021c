"""A yes or a no, by reply, to an invitation."""

from datetime import datetime

from sqlmodel import Session

from pbem.db.tables import InvitationAnswer, Membership, Organiser, Player
from pbem.display.league_terms import first_match_text
from pbem.display.match_terms import turn_promise
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues import organisers
from pbem.leagues.context import LeagueContext
from pbem.leagues.members import joining, substitutes
from pbem.matches import invitations
from pbem.matches.context import MatchContext
from pbem.replies.questions import Ask, Question
from pbem.site import Site


def settle(site: Site, session: Session, player: Player, question: Question, accepts: bool) -> str:
    """Act on the answer, and return what to tell the player."""
    if question["what"] == Ask.MATCH:
        return _answer_match(site, session, player, question["seat"], accepts)
    league = LeagueContext(site, session, question["league"])
    if question["what"] == Ask.LEAGUE:
        return _answer_league(league, player, question, accepts)
    if (asked := session.get(Organiser, (league.id, player.id))) is None:
        raise _withdrawn()
    if asked.accepted and not accepts:
        return _("You are an organiser already. To stop, please use the organiser’s page.")
    organisers.answer(league, asked, player, accepts)
    return (
        _("You now organise this league too.")
        if asked.accepted
        else _("All right. Nothing has changed.")
    )


def _answer_match(site: Site, session: Session, player: Player, seat_id: int, accepts: bool) -> str:
    match, seat = MatchContext.at_seat(session, seat_id, site.now())
    if seat.player_id != player.id:
        raise _withdrawn()
    if not accepts:
        if seat.answer != InvitationAnswer.DECLINED:
            invitations.decline(match, seat)
        return _("You have no seat in this match now.")
    invitations.require_not_cancelled(match)
    _adopt_typed_name(player, seat.typed_name)
    invitations.accept(match, seat, player)
    return _("You are in!") + " " + turn_promise(player)


def _answer_league(league: LeagueContext, player: Player, question: Question, accepts: bool) -> str:
    if (member := league.member(player.id)) is None:
        raise _withdrawn()
    asked_at = datetime.fromisoformat(question["at"])
    # An earlier mail invited them to the league, and did not ask for this.
    is_for_a_place = member.offer and asked_at >= (member.invited_at or asked_at)
    has_seat = league.entry(league.running_season, player.id) is not None
    if accepts and question.get("is_for_a_place") and not (member.offer or has_seat):
        raise _withdrawn()
    if accepts:
        _adopt_typed_name(player, member.typed_name)
    if is_for_a_place and accepts:
        substitutes.take_place(league, member, player)
        return _("You are in!") + " " + turn_promise(player)
    if accepts:
        if member.state != Membership.ACTIVE:
            joining.join(league, player)
        if league.entry(league.running_season, player.id):
            return _("You are in the league") + "."
        return _("You are in!") + " " + first_match_text(league, has_joined=True)
    if is_for_a_place:
        joining.decline_place(league, member)
    elif member.state == Membership.INVITED:
        joining.withdraw(league, member)
    elif member.state == Membership.ACTIVE:
        return _("You are in the league already. To leave it, please use the link in its mails.")
    return _("Another time, then") + "."


def _adopt_typed_name(player: Player, typed: str | None) -> None:
    """Give a newcomer the name that their host typed, as the invitation's page suggests it."""
    if typed and not (player.introduced or player.member):
        player.name = typed


def _withdrawn() -> RefusedError:
    return RefusedError(_("Your invitation no longer holds, and there is nothing for you to do."))
