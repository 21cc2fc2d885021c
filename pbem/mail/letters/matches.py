"""The mails about a match under way. Each gives None if it no longer needs sending."""

from dataclasses import replace
from datetime import timedelta

from pbem.display.league_results import absence_warning, result_remarks
from pbem.display.perspective import Perspective, awaited_names
from pbem.display.scoreboard import scoreboard, verdict
from pbem.display.times import span_text
from pbem.gamekit.dice import seed_hash
from pbem.gamekit.voice import Voice
from pbem.language import _, ngettext
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Aside, Block, Buttons, Letter, Link, Results, Text
from pbem.mail.letters.match_parts import (
    deadline_line,
    how_to_reply,
    match_letter,
    news,
    page_links,
    picture,
    plan_lines,
    preview,
    table_talk,
)
from pbem.mail.letters.turn_parts import turn_blocks
from pbem.matches.context import is_playing, needs_player
from pbem.matches.moving import may_move
from pbem.store.tables import ClockChange, ClockChangeCause, Delivery, NoticeKind, Via
from pbem.store.times import iso


def turn(context: LetterContext) -> Letter | None:
    number = context.turn.number
    if context.turn.begun:
        topic = _("your turn %(number)d is not finished", number=number)
        return _turn_letter(context, topic, _("Your turn is not finished"))
    letter = _turn_letter(context, _("your turn %(number)d", number=number), _("It’s your turn"))
    # A digest's reader gets this only when the turn has waited long for the digest.
    is_reminder = context.player.delivery == Delivery.DIGEST
    return replace(letter, kind=NoticeKind.REMINDER) if letter and is_reminder else letter


def reminder(context: LetterContext) -> Letter | None:
    falls_at = context.turn.deadline
    is_current = context.notice.details["deadline"] == iso(context.turn.told_deadline)
    if falls_at is None or falls_at <= context.now or not is_current:
        return None
    left = span_text(max(timedelta(seconds=1), falls_at - context.now))
    topic = _("%(time)s left for your turn %(number)d", time=left, number=context.turn.number)
    return _turn_letter(context, topic, _("Your time is running out"))


def deadline(context: LetterContext) -> Letter | None:
    change = context.session.get_one(ClockChange, context.notice.details["change"])
    falls_at = context.turn.deadline
    if falls_at is None or falls_at <= context.now or change.deadline != context.turn.told_deadline:
        return None
    why = {
        ClockChangeCause.RULING: _("The organiser has given you more time."),
        ClockChangeCause.VACATION: _("Your vacation has moved your deadline."),
        ClockChangeCause.SITE: _(
            "The site’s clocks were stopped or extended, so you have more time."
        ),
    }.get(ClockChangeCause(change.cause))
    if change.giver:
        why = _("%(name)s has given you a day.", name=context.match.names[change.giver - 1])
    blocks: list[Block] = [
        Text(f"{why or ''} {deadline_line(context, context.turn).text}".strip()),
        page_links(context),
    ]
    topic = _("a new deadline for your turn %(number)d", number=context.turn.number)
    return match_letter(context, topic, _("You have a new deadline"), blocks)


def _turn_letter(context: LetterContext, topic: str, heading: str) -> Letter | None:
    if not needs_player(context.turn):
        return None
    blocks = [
        *turn_blocks(context, context.turn, context.seat.seen_step),
        *_absence_warning(context),
        *how_to_reply(context),
        page_links(context),
    ]
    return replace(match_letter(context, topic, heading, blocks), asks_for_turns=[context.turn.id])


def reveal(context: LetterContext) -> Letter | None:
    match, seat, step = context.match, context.seat, context.notice.details["step"]
    # A later turn of the reader's tells of the reveal itself, and so does the result.
    if (
        not match.running
        or not is_playing(seat)
        or seat.number in match.awaited
        or seat.seen_step > step
    ):
        return None
    blocks: list[Block] = [
        Text(
            _(
                "There is nothing for you to do yet. Waiting for %(names)s.",
                names=awaited_names(match),
            )
        ),
        *news(context, _("What happened"), step),
        picture(Perspective.of(match, seat.number)),
        page_links(context),
    ]
    topic = _("the cards of turn %(number)d are revealed", number=seat.turns)
    return match_letter(context, topic, _("The cards are revealed"), blocks)


def timeout(context: LetterContext) -> Letter:
    spare, number = context.notice.details["spare"], context.turn.number
    if spare < 0:
        text = _(
            "You missed too many turns in a row, so you have left this match. "
            "You will still get the result."
        )
        blocks: list[Block] = [Text(text), page_links(context)]
        return match_letter(context, _("you have left the match"), _("Your time ran out"), blocks)
    allowance = span_text(context.match.clock.next_allowance(timedelta()))
    blocks = [
        Text(
            _("The bot played this turn for you. For the next you have %(time)s.", time=allowance)
        ),
        *_bots_secret_choice(context),
        *plan_lines(context, Perspective.of(context.match, context.seat.number)),
        Text(_spare_turns(spare)),
        *_absence_warning(context),
        *news(context, _("What happened"), context.notice.details["step"]),
        page_links(context),
    ]
    topic = _("the bot played your turn %(number)d", number=number)
    letter = match_letter(context, topic, _("Your time ran out"), blocks)
    # Without the history around them, the bot's moves would read as the player's own.
    return replace(letter, preview=preview(blocks[:1]))


def _absence_warning(context: LetterContext) -> list[Block]:
    return [Aside([text])] if (text := absence_warning(context.match, context.seat)) else []


def _bots_secret_choice(context: LetterContext) -> list[Block]:
    turn, match = context.turn, context.match
    if turn.sealed_move is None or turn.sealed_via != Via.TIMEOUT:
        return []
    then = match.game.view(match.state_at(turn.first_step), context.seat.number)
    voice = Voice(context.seat.number, match.names)
    choice = match.game.explain(then, match.game.parse(turn.sealed_move), voice)
    chosen = _("Its secret choice was “%(choice)s”.", choice=choice)
    if turn.ended_at or not may_move(match, context.seat):
        return [Text(chosen + " " + _("That can no longer be changed."))]
    return [
        Text(chosen + " " + _("You can change it until everyone has chosen.")),
        Buttons([Link(_("Change your choice"), f"{context.seat_url()}#moves")]),
    ]


def _spare_turns(spare: int) -> str:
    if not spare:
        return _("If you miss the next turn too, you leave the match.")
    return ngettext(
        "It can stand in for %(num)d more turn in a row. Any move of yours resets that count.",
        "It can stand in for %(num)d more turns in a row. Any move of yours resets that count.",
        spare,
    )


def result(context: LetterContext) -> Letter:
    match, number = context.match, context.seat.number
    remarks = result_remarks(match)
    blocks = [
        *([Aside(remarks)] if remarks else []),
        Results(scoreboard(match, number), _("Score")),
        *news(context, _("How it ended"), context.seat.seen_step),
        *table_talk(context),
        picture(Perspective.of(match, number)),
        Buttons([Link(_("Look back, or ask for a rematch"), context.seat_url())]),
        *([page_links(context)] if match.row.league_id else []),
    ]
    letter = match_letter(context, _("the result"), verdict(match, number), blocks)
    proof = [
        Text(_("The secret behind all dice and shuffles was:")),
        Text(match.row.seed),
        Text(_("Its SHA-256 fingerprint, as in your first mail, is:")),
        Text(seed_hash(match.row.seed)),
    ]
    return replace(
        letter,
        preview=" ".join(remarks) or letter.heading,
        small_print=[*letter.small_print, *proof],
    )
