"""The mails about a match that has begun."""

from dataclasses import replace
from datetime import timedelta

from pbem.db import mails
from pbem.db.notices import failing_since, queued_of_kind
from pbem.db.tables import ClockChange, Delivery, Player, Via
from pbem.display.league_results import result_remarks
from pbem.display.review import review
from pbem.display.scoreboard import scoreboard, verdict
from pbem.drawing.png import to_png
from pbem.gamekit.voice import Voice
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Letter, Picture
from pbem.mail.letters.match_parts import MatchParts
from pbem.mail.letters.templates import fill, writer
from pbem.matches.context import is_playing, needs_player
from pbem.matches.moving import may_move
from pbem.times import iso


@writer.register
def turn(mail: mails.Turn, context: LetterContext) -> Letter | None:
    letter = _asking_for_the_turn(context)
    # A digest's reader gets this only when the turn has waited long for the digest.
    is_reminder = context.player.delivery == Delivery.DIGEST and not context.turn.begun
    return replace(letter, kind=mails.Reminder.kind) if letter and is_reminder else letter


@writer.register
def reminder(mail: mails.Reminder, context: LetterContext) -> Letter | None:
    left = _time_left(context)
    if left is None or iso(mail.deadline) != iso(context.turn.told_deadline):
        return None
    return _asking_for_the_turn(context, left=max(timedelta(seconds=1), left))


def _asking_for_the_turn(context: LetterContext, **values: object) -> Letter | None:
    if not needs_player(context.turn):
        return None
    return replace(fill(context, **values), asks_for_turns=[context.turn.id])


@writer.register
def deadline(mail: mails.Deadline, context: LetterContext) -> Letter | None:
    if not (change := _present_change(context)):
        return None
    queued = queued_of_kind(context.session, context.player.id, mails.Deadline)
    others = [replace(context, notice=one) for one in queued if one.id != context.notice.id]
    moved = {one.turn.id: (one, new) for one in (*others, context) if (new := _present_change(one))}
    if len(moved) == 1:
        giver = context.match.names[change.giver - 1] if change.giver else None
        letter = fill(context, cause=change.cause, giver=giver)
    else:
        lines = [(MatchParts(one), one.turn.deadline, new.cause) for one, new in moved.values()]
        letter = fill(context, "deadline-several", moved=lines)
    return replace(letter, covers=[one.notice.id for one in others])


def _present_change(context: LetterContext) -> ClockChange | None:
    """Return the change that a mail about a deadline tells of, unless it has been overtaken."""
    assert isinstance(context.mail, mails.Deadline)
    change = context.session.get_one(ClockChange, context.mail.change)
    return change if _time_left(context) and change.deadline == context.turn.told_deadline else None


def _time_left(context: LetterContext) -> timedelta | None:
    falls_at = context.turn.deadline
    return falls_at - context.now if falls_at and falls_at > context.now else None


@writer.register
def reveal(mail: mails.Reveal, context: LetterContext) -> Letter | None:
    match, seat = context.match, context.seat
    # A later turn of the reader's tells of the reveal itself, and so does the result.
    is_waiting = match.running and is_playing(seat) and seat.number not in match.awaited
    return fill(context) if is_waiting and seat.seen_step <= mail.step else None


@writer.register
def timeout(mail: mails.Timeout, context: LetterContext) -> Letter:
    if mail.spare < 0:
        return fill(context, "timeout-left")
    return fill(
        context,
        allowance=context.match.clock.next_allowance(timedelta()),
        secret_choice=_bots_secret_choice(context),
        may_change_it=not context.turn.ended_at and may_move(context.match, context.seat),
    )


def _bots_secret_choice(context: LetterContext) -> str | None:
    turn, match, number = context.turn, context.match, context.seat.number
    if turn.sealed_move is None or turn.sealed_via != Via.TIMEOUT:
        return None
    then = match.game.view(match.state_at(turn.first_step), number)
    return match.game.explain(then, match.game.parse(turn.sealed_move), Voice(number, match.names))


@writer.register
def result(mail: mails.Result, context: LetterContext) -> Letter:
    match, number = context.match, context.seat.number
    looking_back = review(match, number)
    chart = looking_back.chart
    return fill(
        context,
        verdict=verdict(match, number),
        remarks=result_remarks(match),
        scoreboard=scoreboard(match, number),
        review=looking_back,
        chart=chart and Picture(to_png(chart), looking_back.chart_in_words),
    )


@writer.register
def talk(mail: mails.Talk, context: LetterContext) -> Letter | None:
    said = context.holds_seat and MatchParts(context).talk()
    return fill(context, said=said) if said else None


@writer.register
def unreached(mail: mails.Unreached, context: LetterContext) -> Letter | None:
    player = context.session.get_one(Player, mail.about)
    # If this mail has failed too, the trouble was hardly that one player's.
    is_old_news = context.notice.first_refused_at or player.mail_trouble
    if is_old_news or not failing_since(context.session, player.id):
        return None
    return fill(context, name=player.name)
