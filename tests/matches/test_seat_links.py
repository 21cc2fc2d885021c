import pytest

from pbem.db.tokens import DeadLinkError, Purpose
from pbem.matches.seat_links import open_seat, position_token, seat_token
from tests.support.world import START


def test_a_token_opens_its_seat_only_while_its_holder_has_sat_there_all_along(world):
    site, match = world.site, world.start("Ada", "Ben")
    with match.with_the_whole_site() as context:
        seat, other = context.seats
        player, move = context.player(seat), context.game.legal(context.state, 1)[0]
        tokens = {
            Purpose.SEAT: seat_token(site, player, seat),
            Purpose.INVITATION: seat_token(site, player, seat, Purpose.INVITATION),
            Purpose.MOVE: position_token(site, player, context, seat, move),
        }
        for purpose, token in tokens.items():
            access = open_seat(site, context.session, purpose, token)
            assert (access.match.id, access.match.now) == (match.id, START)
            assert (access.seat, access.player) == (seat, player)
            asked = (context.step, move) if purpose == Purpose.MOVE else (None, None)
            assert (access.step, access.move) == asked

        for sitting in ((other.player_id, 0), (player.id, 1)):
            seat.player_id, seat.generation = sitting
            context.session.flush()
            for purpose, token in tokens.items():
                with pytest.raises(DeadLinkError) as refusal:
                    open_seat(site, context.session, purpose, token)
                assert str(refusal.value) == "This seat is no longer yours."
