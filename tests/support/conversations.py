"""Small parts of tests about replies."""

from pbem.games.rival_kings import names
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


def card(match, name, which):
    """A card's move, and its name."""
    with match.read() as context:
        move = context.game.legal(context.state, context.names.index(name) + 1)[which]
        return str(move), names.character(move.args[0])
