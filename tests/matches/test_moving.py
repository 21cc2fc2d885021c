import pytest

from pbem.db.tables import Via
from pbem.gamekit.moves import IllegalMoveError
from pbem.matches.context import edit_match
from pbem.matches.moving import OutdatedError, play_moves


def play(match, name, step, *moves):
    number = match.seat(name)["seat"]
    with edit_match(match.world.site, match.id) as context:
        return play_moves(context, number, step, [context.game.parse(m) for m in moves], Via.FORM)


def offered(match, name, *verbs):
    moves = match.page(name).moves
    return all(any(move.startswith(verb) for move in moves) for verb in verbs)


def test_sealed_moves_wait_outside_the_log_and_enter_it_together(world):
    match = world.start("Ada", "Ben", "Cy")
    match.move("Ada", 0)
    final = match.page("Ada").moves[-1]
    match.move("Ada", -1)
    match.move("Ben")
    assert (match.step, match.awaited) == (2, ["Cy"])
    match.move("Cy")
    assert {"seat": match.seat("Ada")["seat"], "move": final} in match.record["log"][2:5]


def test_a_move_for_another_step_or_an_illegal_one_changes_nothing(world):
    match = world.start("Ada", "Ben")
    before = match.summary
    with pytest.raises(OutdatedError):
        play(match, "Ada", 1, match.page("Ada").moves[0])
    with pytest.raises(IllegalMoveError):
        play(match, "Ada", 2, "done")
    assert match.summary == before


def test_a_listed_move_that_has_just_played_itself_is_skipped(world):
    match = world.start("Ada", "bot")
    match.play_until(lambda: offered(match, "Ada", "build") and not offered(match, "Ada", "use"))
    step, build = match.step, next(m for m in match.page("Ada").moves if m.startswith("build"))
    assert play(match, "Ada", step, build, "done") == (2, None)
    with match.read() as context:
        assert [entry.via for entry in context.log()[step : step + 2]] == ["form", "forced"]


def test_the_moves_before_an_illegal_one_stand(world):
    match = world.start("Ada", "bot")
    match.play_until(lambda: offered(match, "Ada", "coins", "build"))
    step, coins = match.step, next(m for m in match.page("Ada").moves if m.startswith("coins"))
    played, why_not = play(match, "Ada", step, coins, "play A", "done")
    assert (played, why_not) == (1, "Now is the time for your own actions.")
    assert match.step == step + 1


def test_bots_alone_play_a_match_out(world):
    match = world.start("bot", "bot")
    assert match.summary["status"] == "over"
    assert [seat["place"] for seat in match.summary["seats"]] == match.record["places"]
