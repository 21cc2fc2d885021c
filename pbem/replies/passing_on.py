"""Passing a reply on to a host or an organiser, and theirs back. Nobody learns an address."""

from sqlmodel import Session

from pbem.db import mails
from pbem.db.limits import DAY, TOO_OFTEN, Limit
from pbem.db.mails import Question
from pbem.db.notices import notify
from pbem.db.tables import Player
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.members.enrolling import note_unclear_answer
from pbem.leagues.members.joining import known_as
from pbem.leagues.members.news import organiser_ids
from pbem.matches.context import MatchContext
from pbem.matches.invitations import guest_name
from pbem.players.profiles import gets_mail, is_deleted
from pbem.site import Site
from pbem.text.addresses import without_addresses
from pbem.text.own_links import without_own_links

LONGEST_MESSAGE = 2000
_MESSAGES = Limit("passed-on", {DAY: 5})
_ANSWERS_TO_THEM = Limit("passed-back", {DAY: 50})


def pass_on(
    site: Site,
    session: Session,
    by: Player,
    answered: mails.Contents | None,
    invitation: Question | None,
    typed: str,
) -> str | None:
    """Queue the words for whoever stands behind the answered mail, and return what to tell their
    writer. Return None if no person does.
    """
    earlier = answered if isinstance(answered, mails.Message) else None
    if not (parties := _parties(site, session, by, answered, invitation)):
        return None
    readers, name, title, done = parties
    people = [session.get_one(Player, reader) for reader in readers]
    if people and all(map(is_deleted, people)):
        return _("Nothing was passed on, as whoever wrote to you has deleted their account.")
    readers = {person.id for person in people if gets_mail(person)}
    now, clean = site.now(), without_own_links(typed, site.base_url(session))
    text = without_addresses(clean[: 2 * LONGEST_MESSAGE])
    limit = _ANSWERS_TO_THEM if earlier and earlier.is_asker else _MESSAGES
    if not (text and readers):
        return _("Nothing was passed on. Please use the mail’s links.")
    if len(text) > LONGEST_MESSAGE:
        why = _("Please write 1 to %(most)d characters.", most=LONGEST_MESSAGE)
        return _("Your message was not passed on. %(why)s", why=why)
    if not limit.take(session, by.id, now):
        return _("Your message was not passed on. %(why)s", why=_(TOO_OFTEN))
    league_id = earlier.league if earlier else mails.league_of(answered)
    mail = mails.Message(
        sender=by.id,
        name=name,
        title=title,
        text=text,
        is_asker=not (earlier and earlier.is_asker),
        known_as=earlier.name if earlier else None,
        invitation=earlier.invitation if earlier else invitation,
        league=league_id,
    )
    if league_id and mail.invitation and mail.invitation.what == mails.Ask.LEAGUE:
        note_unclear_answer(LeagueContext(site, session, league_id), by.id)
    notify(session, now, mail, readers, site.random_id(12))
    if text != typed:
        return done + " " + _("We have left out addresses and links to this site.")
    return done


def _parties(
    site: Site,
    session: Session,
    by: Player,
    answered: mails.Contents | None,
    invitation: Question | None,
) -> tuple[set[int], str, str, str] | None:
    """Return the readers' ids, the name by which they know the writer, a title, and a receipt."""
    if isinstance(answered, mails.Message):
        name, readers = answered.known_as or by.name, {answered.sender}
        if answered.league and not answered.is_asker:
            # Whoever wrote may have handed the league over since.
            organisers = set(organiser_ids(LeagueContext(site, session, answered.league)))
            readers = readers & organisers or organisers - {by.id}
        return readers, name, answered.title, _("We have passed your message on.")
    if invitation and invitation.seat:
        match, seat = MatchContext.at_seat(session, invitation.seat, site.now())
        hosts = {match.row.host_id} if match.row.host_id and seat.player_id == by.id else set()
        done = _("We have passed your message on to whoever invited you.")
        return hosts, guest_name(match, seat), match.game_title, done
    if not (league_id := mails.league_of(answered)):
        return None
    league = LeagueContext(site, session, league_id)
    member, name = league.member(by.id), league.name(by.id)
    name = known_as(member, by, name) if member else name
    done = _("We have passed your message on to the organiser.")
    return set(organiser_ids(league)) - {by.id}, name, league.row.name, done
