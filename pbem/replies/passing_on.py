"""Passing a reply on to a host or an organiser, and theirs back. Nobody learns an address."""

from typing import Any

from sqlmodel import Session

from pbem.db import mails
from pbem.db.limits import DAY, TOO_OFTEN, Limit
from pbem.db.notices import notify
from pbem.db.tables import Player
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.members.joining import known_as
from pbem.leagues.members.news import organiser_ids
from pbem.matches.context import MatchContext
from pbem.matches.invitations import guest_name
from pbem.players.profiles import gets_mail
from pbem.replies.questions import INVITATIONS, Ask, Question
from pbem.site import Site
from pbem.text.addresses import without_addresses
from pbem.text.own_links import without_own_links

LONGEST_MESSAGE = 2000
_MESSAGES = Limit("passed-on", {DAY: 5})
_ANSWERS_TO_THEM = Limit("passed-back", {DAY: 50})


def subject_of(mail: mails.Contents | None, question: Question) -> dict[str, Any]:
    """Return the seat, league or message that a mail was about, if a person stands behind it."""
    if isinstance(mail, mails.Message):
        return {"back_to": mail.sender, **mail.model_dump(exclude={"sender", "text"})}
    invitation = question if question.get("what") in INVITATIONS else None
    if question.get("what") == Ask.MATCH:
        return {"seat": question["seat"], "invitation": invitation}
    league_id = mails.league_of(mail)
    return {"league": league_id, "invitation": invitation} if league_id else {}


def send(site: Site, session: Session, by: Player, about: dict[str, Any], lines: list[str]) -> str:
    """Queue the words for whoever should read them, and return what to tell their writer."""
    now, text = site.now(), without_own_links("\n".join(lines), site.base_url(session))
    text = without_addresses(text[: 2 * LONGEST_MESSAGE])
    readers, name, title = _parties(site, session, by, about)
    readers = {reader for reader in readers if gets_mail(session.get_one(Player, reader))}
    limit = _ANSWERS_TO_THEM if about.get("is_asker") else _MESSAGES
    if not (text and readers):
        return _("Nothing was passed on. Please use the mail’s links.")
    if len(text) > LONGEST_MESSAGE:
        why = _("Please write 1 to %(most)d characters.", most=LONGEST_MESSAGE)
        return _("Your message was not passed on. %(why)s", why=why)
    if not limit.allows(session, by.id, now):
        why = _(TOO_OFTEN)
        return _("Your message was not passed on. %(why)s", why=why)
    limit.count(session, by.id, now)
    mail = mails.Message(
        sender=by.id,
        name=name,
        title=title,
        text=text,
        is_asker=not about.get("is_asker"),
        known_as=about.get("name"),
        invitation=about.get("invitation"),
    )
    notify(session, now, mail, readers, site.random_id(12))
    if "back_to" in about:
        return _("We have passed your message on.")
    if "seat" in about:
        return _("We have passed your message on to whoever invited you.")
    return _("We have passed your message on to the organiser.")


def _parties(
    site: Site, session: Session, by: Player, about: dict[str, Any]
) -> tuple[set[int], str, str]:
    """Return the readers' ids, the name by which they know the writer, and a title."""
    if "back_to" in about:
        return {about["back_to"]}, about["known_as"] or by.name, about["title"]
    if "seat" in about:
        match, seat = MatchContext.at_seat(session, about["seat"], site.now())
        host_id = match.row.host_id if seat.player_id == by.id else None
        return {host_id} if host_id else set(), guest_name(match, seat), match.game.title
    league = LeagueContext(site, session, about["league"])
    member, name = league.member(by.id), league.name(by.id)
    name = known_as(member, by, name) if member else name
    return set(organiser_ids(league)) - {by.id}, name, league.row.name
