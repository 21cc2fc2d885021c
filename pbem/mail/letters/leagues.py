"""What an organiser has a league mail. Each gives None if it no longer needs sending."""

from pbem.display.club_texts import who_sees
from pbem.display.league_tables import ruling_text
from pbem.display.league_terms import first_play, place_text, terms_lines
from pbem.display.perspective import match_title
from pbem.games import all_games
from pbem.language import _
from pbem.leagues.substitutes import offered_entry
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.league_parts import league_letter, own_url, welcome_back
from pbem.mail.letters.letter import Aside, Block, Buttons, Letter, Link, Links, Text
from pbem.mail.letters.match_parts import away_link, yes_or_no
from pbem.matches.listing import current_seats
from pbem.store.tables import Match, Membership, Ruling, RulingKind

_MOST_BUTTONS = 40


def invitation(context: LetterContext) -> Letter | None:
    league, member = context.league, context.league.member(context.player.id)
    by = context.notice.details["by"]
    if member is None or (by and context.player.refuses_invitations):
        return None
    offered = offered_entry(league, member)
    if not offered and (not league.can_be_joined or (by and member.state == Membership.ACTIVE)):
        return None
    season = league.running_season if offered else None
    game = all_games()[season.terms["game"] if season else league.terms.game]
    heading = _("One more tap, and you are in")
    if by:
        words = {"name": league.name(by), "game": game.title}
        heading = _(league.format.invitation, **words)
    when = place_text(league.name(offered.player_id)) if offered else first_play(league)
    blocks: list[Block] = [
        Text(_("You play by email, whenever it suits you: see the table, and tap your move.")),
        Aside([_(game.goal), when]),
        Buttons([Link(_("Answer the invitation"), own_url(context))]),
        *yes_or_no(context),
        Text(_("The terms"), strong=True),
        Aside([*terms_lines(league, season), who_sees(context.club, in_league=True)]),
        Links([Link(_("Read the rules"), context.public_url("rules", game.key))]),
    ]
    refuse = Link(_("Never get invitations from this site again"), f"{own_url(context)}/refuse")
    return Letter(
        f"{league.row.name}: {heading}", league.row.name, heading, blocks, [Links([refuse])]
    )


def announcement(context: LetterContext) -> Letter:
    name = context.league.name(context.notice.details["by"])
    lines = [line for line in context.notice.details["text"].splitlines() if line.strip()]
    return league_letter(context, _("A message from %(name)s", name=name), [Aside(lines)])


def ruling(context: LetterContext) -> Letter:
    made = context.session.get_one(Ruling, context.notice.details["ruling"])
    blocks: list[Block] = [
        Text(ruling_text(context.league, made)),
        Aside([_("The reason: %(reason)s", reason=made.reason)]),
    ]
    if made.details.get("was_out"):
        blocks.append(Text(_("The matches that were given away are played after all.")))
    member = context.league.member(context.player.id)
    is_replaced = made.kind == RulingKind.REPLACE and made.details["player"] == context.player.id
    if is_replaced and member and member.state in (Membership.WITHDRAWN, Membership.DROPPED):
        blocks += [Text(_("You are out of the league.")), *welcome_back(context)]
    if match_id := made.details.get("match"):
        key = context.session.get_one(Match, match_id).spectator_key
        blocks.append(Links([Link(_("See the match"), context.members_url("watch", key))]))
    return league_letter(context, _("A ruling"), blocks)


def nudge(context: LetterContext) -> Letter | None:
    waiting = [
        Link(match_title(match, seat.number), context.at(match, seat).seat_url())
        for match, seat in current_seats(context.session, context.player.id, context.now)
        if match.row.league_id == context.league.id and match.pending_turn(seat)
    ]
    if not waiting:
        return None
    name = context.league.name(context.notice.details["by"])
    blocks: list[Block] = [
        Text(_("%(name)s asks you to make a move when you can. It is your turn here:", name=name)),
        Buttons(waiting[:_MOST_BUTTONS]),
        Links([away_link(context)]),
        Text(_("Please don’t forward this mail: its links let anyone play in your seat.")),
    ]
    return league_letter(context, _("The others are waiting for you"), blocks)
