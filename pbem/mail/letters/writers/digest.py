"""One mail a day with every waiting board, the most urgent first."""

from dataclasses import replace

from pbem.db import mails
from pbem.display.match_names import match_title, short_name
from pbem.display.times import day_text
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.layout import as_html
from pbem.mail.letters.letter import Letter
from pbem.mail.letters.match_parts import MatchParts
from pbem.mail.letters.templates import fill, writer
from pbem.matches.faults import blaming
from pbem.matches.listing import set_aside_seats

# Gmail clips at about 102 KB. The rest of 80 KB is for the links to the boards that don't fit.
_ROOM_FOR_BOARDS = 60_000
_MOST_BOARDS = 15
_MOST_LINKS = 40


@writer.register
def digest(mail: mails.Digest, context: LetterContext) -> Letter | None:
    if not (waiting := context.waiting_matches()):
        return None
    aside = set_aside_seats(context.session, context.player.id, context.now)
    aside = [(match, seat) for match, seat in aside if match.pending_turn(seat)]
    titles = [match_title(match, seat.number) for match, seat in aside]
    places = [*(one.place for one in waiting), *aside]
    day = day_text(context.now, context.player.zone)
    letter = replace(
        fill(context, count=len(waiting), day=day, set_aside=titles[:_MOST_LINKS]),
        asks_for_turns=[one.match.turns[one.seat.number].id for one in waiting],
        steps=[(seat.id, match.step) for match, seat in places],
    )
    for shown, one in enumerate(waiting):
        with blaming(one.match.id):
            board = fill(one, "digest-board", short_name=short_name(one.match.id))
        longer = _joined(letter, board)
        if shown and (shown == _MOST_BOARDS or len(as_html(longer).encode()) > _ROOM_FOR_BOARDS):
            rest = [MatchParts(other) for other in waiting[shown:][:_MOST_LINKS]]
            return _joined(letter, fill(context, "digest-rest", rest=rest))
        letter = longer
    return letter


def _joined(letter: Letter, part: Letter) -> Letter:
    return replace(
        letter,
        blocks=[*letter.blocks, *part.blocks],
        greets=[*letter.greets, *part.greets],
        preview=letter.preview or part.preview,
    )
