"""The mails that an organiser's acts send, and the one to someone who is out."""

from pbem.db import mails
from pbem.db.tables import Match, Membership, Ruling, RulingKind
from pbem.display.club_texts import who_sees
from pbem.display.league_invitations import LeagueInvitation
from pbem.display.league_results import ruling_text
from pbem.display.pictures import cover
from pbem.games import all_games
from pbem.leagues.members.substitutes import offered_entry
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Letter, Link
from pbem.mail.letters.match_parts import MatchParts
from pbem.mail.letters.templates import fill, writer

_MOST_BUTTONS = 40


@writer.register
def invitation(mail: mails.LeagueInvitation, context: LetterContext) -> Letter | None:
    league, member = context.league, context.member
    if member is None or (mail.by and context.player.refuses_invitations):
        return None
    offered = offered_entry(league, member)
    has_accepted = mail.by and member.state == Membership.ACTIVE
    if not offered and (has_accepted or not league.can_be_joined):
        return None
    invitation = LeagueInvitation(league, context.player, mail.by, offered)
    return fill(
        context,
        invitation=invitation,
        game=all_games()[invitation.terms.game],
        cover=cover(invitation.terms.game, context.language),
        who_sees=who_sees(context.club, in_league=True),
    )


@writer.register
def ruling(mail: mails.Ruling, context: LetterContext) -> Letter:
    made, member = context.session.get_one(Ruling, mail.ruling), context.member
    is_replaced = made.kind == RulingKind.REPLACE and made.details["player"] == context.player.id
    has_left = member and member.state in (Membership.WITHDRAWN, Membership.DROPPED)
    match_id = made.details.get("match")
    key = match_id and context.session.get_one(Match, match_id).spectator_key
    return fill(
        context,
        ruling=ruling_text(context.league, made),
        reason=made.reason,
        undoes_walkovers=made.details.get("was_out"),
        is_reader_out=is_replaced and has_left,
        match_url=key and context.members_url("watch", key),
    )


@writer.register
def nudge(mail: mails.Nudge, context: LetterContext) -> Letter | None:
    waiting = [one for one in context.waiting_matches() if one.match.row.league_id == mail.league]
    links = [Link(match.title, match.url) for match in map(MatchParts, waiting[:_MOST_BUTTONS])]
    return fill(context, waiting=links) if links else None


@writer.register
def out(mail: mails.Out, context: LetterContext) -> Letter | None:
    is_still_out = context.member and context.member.state == Membership.DROPPED
    return fill(context) if is_still_out else None
