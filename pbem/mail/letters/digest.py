"""One mail a day with every waiting board, the most urgent first."""

from dataclasses import replace

from pbem.display.match_names import short_name
from pbem.display.perspective import match_title
from pbem.display.times import day_text
from pbem.language import _, ngettext
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.layout import as_html
from pbem.mail.letters.letter import Block, Letter, Link, Links, Text, Title
from pbem.mail.letters.match_parts import (
    how_to_reply,
    page_links,
    preview,
    promise,
    unsubscribe_link,
    with_greeting,
)
from pbem.mail.letters.turn_parts import turn_blocks
from pbem.matches.listing import current_seats

# Gmail clips at about 102 KB. The rest of 80 KB is for the links to the boards that don't fit.
_ROOM_FOR_BOARDS = 60_000
_MOST_BOARDS = 15
_MOST_LINKS = 40


def digest(context: LetterContext) -> Letter | None:
    waiting = [
        context.at(match, seat)
        for match, seat in current_seats(context.session, context.player.id, context.now)
        if match.pending_turn(seat)
    ]
    if not waiting:
        return None
    heading = ngettext(
        "%(num)d match is waiting for you", "%(num)d matches are waiting for you", len(waiting)
    )
    day = day_text(context.now, context.player.zone)
    warning = Text(_("Please don’t forward this mail: its links let anyone play in your seat."))
    turn_ids = [one.match.turns[one.seat.number].id for one in waiting]
    small_print: list[Text | Links] = [warning, Links([unsubscribe_link(context)])]
    letter = Letter(f"{heading} ({day})", day, heading, [], small_print, asks_for_turns=turn_ids)
    letter = replace(letter, steps=[(one.seat.id, one.match.step) for one in waiting])
    for shown, one in enumerate(waiting):
        longer = _with_board(letter, one)
        if shown and (shown == _MOST_BOARDS or len(as_html(longer).encode()) > _ROOM_FOR_BOARDS):
            return replace(letter, blocks=[*letter.blocks, *_the_rest(context, waiting[shown:])])
        letter = longer
    return letter


def _with_board(letter: Letter, context: LetterContext) -> Letter:
    match, seat = context.match, context.seat
    turn = turn_blocks(context, match.turns[seat.number], seat.seen_step)
    blocks = [
        Title(match_title(match, seat.number)),
        *(turn if seat.greeted else with_greeting(context, turn)),
        *how_to_reply(context, f"{short_name(match.id)}: "),
        page_links(context),
        *([] if seat.greeted else promise(context)),
    ]
    return replace(
        letter,
        blocks=[*letter.blocks, *blocks],
        greets=[*letter.greets, seat.id],
        preview=letter.preview or preview(turn),
    )


def _the_rest(context: LetterContext, rest: list[LetterContext]) -> list[Block]:
    links = [
        Link(match_title(d.match, d.seat.number)[:100], d.seat_url()) for d in rest[:_MOST_LINKS]
    ]
    links.append(Link(_("Go to your matches"), context.url("")))
    return [Title(_("Also waiting for you")), *(Links([link]) for link in links)]
