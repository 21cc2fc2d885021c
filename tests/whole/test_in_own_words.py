"""A member who only ever answers the mail."""

import pytest
from sqlmodel import select

from pbem.db.tables import Notice
from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Sketch
from pbem.gamekit.dice import Dice
from pbem.gamekit.drafts import Draft
from pbem.games import all_games
from pbem.language import speaking
from pbem.replies.questions import question_in
from tests.support.league import League
from tests.support.world import address

pytestmark = pytest.mark.usefixtures("without_pictures")
WORDS = {
    "en": (
        "Yes, gladly!",
        "Hello,\nI think {} sounds right.\nCheers\nMia",
        "I'm away until Friday",
    ),
    "de": (
        "Ja, ich bin dabei!",
        "Moin,\nich würde sagen: {}.\nLG Mia",
        "Bin bis Freitag im Urlaub",
    ),
}


def next_moves(match):
    """Up to three moves of the bot's choice, and their words."""
    with match.read() as context, speaking(match.world.language):
        seen = Perspective.of(context, context.names.index("Mia") + 1)
    game = seen.game
    draft = Draft(game, Sketch(seen.view, seen.legal))
    while draft.now.legal and len(draft.moves) < (3 if game.key == "baron" else 1):
        draft = draft.with_moves([game.bot(draft.now.view, draft.now.legal, Dice("own"))])[0]
    with speaking(match.world.language):
        return draft.moves, ", ".join(map(seen.spoken, draft.moves))


@pytest.mark.parametrize("language", WORDS)
def test_joining_playing_and_going_away(make_world, language):
    world, (yes, a_move, away) = make_world(language=language), WORDS[language]
    league = League(world, 2)
    league.organise().press("preview", roster=f"Mia <{address('Mia')}>").press("Send the inv")
    world.reply(world.mail("Mia", "league-invitation"), yes)
    with league.read() as context:
        assert context.member(world.player("Mia").id).state == "active"

    for key, game in all_games().items():
        match = world.start("Mia", "bot", game=key, variant=next(iter(game.variants), None))
        while match.awaited:
            step, (moves, words) = match.step, next_moves(match)
            world.reply(world.mail("Mia"), a_move.format(words))
            if match.step == step:
                options = list(map(sorted, suggested(world)))
                number = options.index(sorted(map(str, moves))) + 1
                world.reply(world.mail("Mia"), "ja" if len(options) == 1 else str(number))
            assert match.step > step
        assert (match.record["places"] is not None, match.seat("Mia")["misses"]) == (True, 0)

    world.reply(world.mail("Mia"), away)
    world.reply(world.mail("Mia"), "yes")
    assert world.player("Mia").away_until > world.now


def suggested(world):
    with world.site.db.reading() as session:
        newest = select(Notice).where(Notice.kind == "answer").order_by(Notice.id.desc())
        return question_in(session.exec(newest).first()).options
