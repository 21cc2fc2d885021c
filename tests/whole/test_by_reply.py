"""Whole matches by replies alone."""

from contextlib import closing

import pytest

from pbem.display.perspective import Perspective
from pbem.gamekit.dice import Dice
from pbem.gamekit.log import apply_entry, move_entry
from pbem.games import all_games
from pbem.mail.incoming.imap import Inbox
from pbem.mail.incoming.receiving import receive
from tests.support.conversations import sure_moves


def good_moves(match):
    """What the bot would play in Ada's seat, as far as dice or a reveal."""
    with match.read() as context:
        game, state, seat = context.game, context.state, context.names.index("Ada") + 1
        seen, moves = Perspective.of(context, seat), []
    while not moves or (game.waiting(state) == {seat} and not game.sealed(state)):
        moves.append(
            game.bot(game.view(state, seat), game.legal(state, seat), Dice("reply", len(moves)))
        )
        if game.sealed(state):
            break
        state, _events = apply_entry(game, state, move_entry(seat, moves[-1]))
    return seen, ", ".join(map(seen.spoken, moves))


def play_by_reply(world, key, deliver):
    match = world.start("Ada", "bot", game=key)
    mails = world.send()
    while match.awaited:
        (mail,) = mails
        seen, moves = good_moves(match)
        assert sure_moves(moves, seen)
        unmarked = receive(world.site, mail.reply(mail.text), dry_run=True)
        assert [part.lines for part in unmarked.reply.parts] == [[]]
        deliver(mail.reply(moves))
        mails = world.wait(minutes=20)
    assert sorted(mail.kind for mail in mails) == ["answer", "result"]
    assert (match.record["places"] is not None, match.seat("Ada")["misses"]) == (True, 0)


@pytest.mark.parametrize("key", [key for key in all_games() if key != "conquest"])
def test_through_the_handler(world, key):
    play_by_reply(world, key, lambda raw: receive(world.site, raw))


def test_conquest_through_dovecot(make_world, dovecot):
    world = make_world(PBEM_IMAP_URL=dovecot.url)
    with closing(Inbox(world.site, world.site.settings.imap)) as inbox:
        play_by_reply(world, "conquest", lambda raw: (dovecot.deliver(raw), inbox.poll()))
    assert dovecot.unread == []
