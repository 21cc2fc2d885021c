"""Gmail clips HTML at about 102 KB. The longest mail is a late one that must tell everything."""

import pytest

from pbem.db.tables import Via
from pbem.drawing.png import to_png
from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.matches import flow
from pbem.matches.context import edit_match
from pbem.matches.flow import end_turns
from tests.support.playing import NAMES, play_out

LONG_NAMES = [f"{name}{'w' * 57}" for name in NAMES]


@pytest.mark.parametrize("key", all_games())
def test_the_fullest_position_fits(world, key):
    game = all_games()[key]
    players = game.player_counts[-1]
    match = world.start(*LONG_NAMES[:players], game=key)
    played = play_out(game, players, match.record["seed_hash"], bots=range(1, players + 1))
    late = range(len(played.log) * 3 // 4, len(played.log))
    step = max(late, key=lambda step: len(game.legal(played.states[step], 1)))
    with edit_match(world.site, match.id) as context:
        end_turns(context)
        for entry in context.log():
            context.session.delete(entry)
        context.session.flush()
        context.row.step, context.state = 0, played.states[0]
        for entry in played.log[:step]:
            flow.append(context, entry, Via.FORM)
        flow.advance(context)

    mails = world.send()
    assert max(mail.text.count("\n- ") for mail in mails) > 50
    assert max(len(mail.html.encode()) for mail in mails) < 80_000
    last = game.scene(game.view(played.states[-1], 1), Voice(1, NAMES[:players]))
    pictures = [to_png(last), *(mail.pictures[0].get_content() for mail in mails)]
    assert max(map(len, pictures)) < 150_000
