"""The mails about a match that has not begun."""

from sqlmodel import select

from pbem.display.club_texts import who_sees
from pbem.display.games import variant_lines
from pbem.display.times import clock_text, likely_length
from pbem.language import _
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Aside, Buttons, Letter, Link, Links, Text
from pbem.mail.letters.match_parts import yes_or_no
from pbem.matches.invitations import guest_name, other_players_text
from pbem.players.profiles import is_deleted
from pbem.store.tables import (
    InvitationAnswer,
    MatchStatus,
    Notice,
    NoticeKind,
    NoticeStatus,
    Player,
)
from pbem.store.tokens import Purpose


def invitation(context: LetterContext) -> Letter | None:
    match, seat, game = context.match, context.seat, context.match.game
    still_wanted = seat.player_id == context.player.id and seat.answer == InvitationAnswer.INVITED
    if (
        match.row.status != MatchStatus.OPEN
        or not still_wanted
        or context.player.refuses_invitations
    ):
        return None
    host = _host_name(context)
    heading = _("%(host)s invites you to play %(game)s", host=host, game=game.title)
    url = context.seat_url(Purpose.INVITATION)
    facts = [
        _(game.goal),
        *variant_lines(game),
        other_players_text(match, seat),
        *(
            [_("%(host)s arranges it, and doesn’t play.", host=host)]
            if match.has_absent_host
            else []
        ),
        likely_length(match),
        _("You have %(clock)s.", clock=clock_text(match.clock)),
        *([_("Clocks pause at weekends")] if match.row.weekends else []),
        who_sees(context.club, in_league=False),
    ]
    return Letter(
        subject=_("Reminder: %(subject)s", subject=heading) if seat.reminded else heading,
        kicker=_("An invitation"),
        heading=heading,
        blocks=[
            Text(_("You play by email, whenever it suits you: see the table, and tap your move.")),
            Aside(facts),
            Buttons([Link(_("Answer the invitation"), url)]),
            *yes_or_no(context),
            Links([Link(_("Read the rules"), context.public_url("rules", game.key))]),
        ],
        small_print=[
            Text(_("Please don’t forward this mail: its links let anyone play in your seat.")),
            Links([Link(_("Never get invitations from this site again"), f"{url}/refuse")]),
        ],
        match_id=match.id,
    )


def declined(context: LetterContext) -> Letter | None:
    match = context.match
    if match.row.status != MatchStatus.OPEN or context.seat.answer != InvitationAnswer.DECLINED:
        return None
    guest = match.player(context.seat)
    name = _("A guest") if guest and is_deleted(guest) else guest_name(match, context.seat)
    heading = _("%(name)s can’t play this time", name=name)
    blocks: list[Text | Buttons] = [
        Text(_("You can invite someone else, let a bot take the seat, or call the match off.")),
        Buttons([Link(_("Fill the seat"), context.url("matches", match.id))]),
    ]
    title = match.game.title
    return Letter(f"{title}: {heading}", title, heading, blocks, match_id=match.id)


def cancelled(context: LetterContext) -> Letter | None:
    match, seat, host = context.match, context.seat, _host_name(context)
    had_accepted = seat.player_id == context.player.id and seat.answer == InvitationAnswer.ACCEPTED
    if not had_accepted and (context.player.refuses_invitations or not _was_invited(context)):
        return None
    heading = _("%(host)s called the match off", host=host)
    text = _("It had not begun, and there is nothing for you to do.")
    if context.notice.details.get("has_lapsed"):
        heading = _("Too few took a seat")
    elif context.session.get_one(Player, match.row.host_id).banned:
        heading = _("This match was called off")
    if context.notice.details.get("given_away"):
        heading = _("%(host)s has filled your seat", host=host)
        if seat.answer == InvitationAnswer.FREE:
            heading = _("%(host)s has offered your seat to others", host=host)
        text = _("Your invitation no longer holds, and there is nothing for you to do.")
    title = match.game.title
    return Letter(f"{title}: {heading}", title, heading, [Text(text)], match_id=match.id)


def _was_invited(context: LetterContext) -> bool:
    """Return whether the invitation had left before it was withdrawn."""
    sent = select(Notice.id).where(
        Notice.player_id == context.player.id,
        Notice.seat_id == context.seat.id,
        Notice.kind == NoticeKind.INVITATION,
        Notice.status == NoticeStatus.SENT,
    )
    return context.session.exec(sent).first() is not None


def _host_name(context: LetterContext) -> str:
    return context.session.get_one(Player, context.match.row.host_id).name
