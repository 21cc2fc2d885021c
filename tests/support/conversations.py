"""Small parts of tests about replies."""

from dataclasses import replace
from datetime import date
from functools import cache

from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.gamekit.playouts import Playout
from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.games.rival_kings import names
from pbem.language import speaking
from pbem.mail.incoming.receiving import receive
from pbem.replies.meaning import Reader
from pbem.replies.moves import read_moves
from pbem.replies.words import words_of
from tests.support.league import League
from tests.support.world import address


def answer_to(world, mail, text, **headers):
    sent = world.reply(mail, text, **headers)
    (answer,) = (m for m in sent if m.recipient == mail.recipient and "In-Reply-To" in m.message)
    return answer


def sealed(match, name):
    with match.read() as context:
        return context.turns[context.names.index(name) + 1].sealed_move


def invited(world):
    world.signed_in("Ada").open("/").follow("Start a match").press(
        "Invite", game="conquest", friends=f"Benno <{address('Ben')}>"
    )
    return world.mail("Ben", "invitation")


def invited_to_a_league(world):
    page = League(world).organise().press("preview", roster=f"Zoe <{address('Zoe')}>")
    page.press("Send the inv")
    return world.mail("Zoe")


def card(match, name, which):
    """A card's move, and its name."""
    with match.read() as context:
        move = context.game.legal(context.state, context.names.index(name) + 1)[which]
        return str(move), names.character(move.args[0])


def read(world, mail, text):
    """What a reply says, without acting on it."""
    (part,) = receive(world.site, mail.reply(text), dry_run=True).reply.parts
    return part


def notation(moves):
    return ", ".join(map(str, moves))


@cache
def position(key, moves):
    """The first position of some seeded matches in which these moves can be drafted."""
    game = all_games()[key]
    wanted = [game.parse(move) for move in moves.split(", ")]
    for seed in range(200):
        for state in Playout(game, 2, f"replies {seed}").play().states:
            for seat in game.waiting(state):
                legal = tuple(game.legal(state, seat))
                if wanted[0] in legal:
                    view = game.view(state, seat)
                    if not Draft(game, Sketch(view, legal)).with_moves(wanted)[1]:
                        seen = Perspective(game, Voice(seat, ("Ada", "Ben")), view, legal)
                        return seen, game.sealed(state)
    raise LookupError(moves)


def meaning(key, moves, lines, language="en", question=None, own="Tom Greta"):
    """What the lines mean in a position where these moves are legal."""
    seen, is_sealed = position(key, moves)
    reader = Reader(date(2027, 1, 4), own, ("Ada", "Ben"), None, question, replace(seen), is_sealed)
    with speaking(language):
        return reader.read(lines)


def sure_moves(text, seen):
    readings = read_moves(words_of(text.splitlines()), seen)
    return list(readings.options[0]) if readings.is_sure else []
