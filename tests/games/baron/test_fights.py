"""Each rule of a fight, on two lands that overlap.

  M12 N12 O12 P12
L13 (M13) N13 (O13) P13        The lands of M13 and O13 share only N13.
  L14 M14 N14 O14              Every tile that a test does not name is a meadow.
"""

from dataclasses import replace

from pbem.gamekit.voice import Voice
from pbem.games.baron import GAME, events
from pbem.games.baron.rules import found, honour_changes
from pbem.games.baron.state import Board, Keep, Phase, Turn, neighbours
from tests.support.playing import NAMES

MY_KNIGHT, MY_BARON = Keep(1), Keep(1, baron=True)
THEIR_KNIGHT, THEIR_BARON = Keep(2), Keep(2, baron=True)


def board(**cells):
    keeps = {cell: keep for cell, keep in cells.items() if isinstance(keep, Keep)}
    meadows = {tile: "meadow" for cell in keeps for tile in (cell, *neighbours(cell))}
    return Board(meadows | {c: tile for c, tile in cells.items() if c not in keeps}, keeps)


def fight(small=False, jailed=(), **cells):
    """The keeps that remain, and the changes of honour."""
    before = board(**cells)
    after, happened = found(before, before.knights(), jailed, small)
    return dict(after.keeps), {seat: n for seat, n in honour_changes(happened).items() if n}


def test_a_surrounded_knight_earns_what_the_land_is_worth():
    assert fight(M13=MY_KNIGHT, L13="village", N13="marsh") == ({"M13": MY_BARON}, {1: 2})


def test_a_tile_of_your_own_other_baron_earns_nothing_again():
    assert fight(O13=MY_BARON, M13=MY_KNIGHT, N13="village", L13="lake")[1] == {1: 1}


def test_a_shared_meadow_starts_no_fight():
    keeps, honour = fight(O13=THEIR_BARON, M13=MY_KNIGHT, P13="village", L13="lake")
    assert (keeps, honour) == ({"O13": THEIR_BARON, "M13": MY_BARON}, {1: 1})


def test_the_stronger_knight_founds_with_the_whole_land_and_the_baron_loses_the_shared_tiles():
    outcome = fight(O13=THEIR_BARON, M13=MY_KNIGHT, N13="village", L13="forest", P13="lake")
    assert outcome == ({"M13": MY_BARON}, {1: 5, 2: -3})


def test_on_a_tie_the_knight_goes_back_and_no_honour_changes():
    outcome = fight(O13=THEIR_BARON, M13=MY_KNIGHT, N13="village", L13="lake", P13="lake")
    assert outcome == ({"O13": THEIR_BARON}, {})


def test_a_beaten_baron_gains_a_shared_negative_tile():
    assert fight(O13=THEIR_BARON, M13=MY_KNIGHT, N13="ruin", L13="village")[1] == {1: 1, 2: 2}


def test_tiles_of_your_own_other_barony_count_in_a_fight():
    keeps, honour = fight(
        K13=MY_BARON, O13=THEIR_BARON, M13=MY_KNIGHT, L13="village", N13="forest", P13="lake"
    )
    assert (keeps, honour) == ({"K13": MY_BARON, "M13": MY_BARON}, {1: 2, 2: -2})


def test_the_knight_must_be_stronger_than_every_rival():
    tiles = {"L13": "lake", "N13": "lake", "M14": "forest", "J13": "village"}
    keeps, _honour = fight(K13=THEIR_BARON, O13=THEIR_BARON, M13=MY_KNIGHT, **tiles)
    assert keeps == {"K13": THEIR_BARON, "O13": THEIR_BARON}


def test_two_rivals_both_pay_for_a_tile_that_both_shared():
    tiles = {"N13": "forest", "L13": "village"}
    honour = fight(O13=THEIR_BARON, O12=Keep(3, True), M13=MY_KNIGHT, **tiles)[1]
    assert honour == {1: 5, 2: -2, 3: -2}


def test_of_two_knights_at_once_the_weaker_goes_back():
    outcome = fight(M13=MY_KNIGHT, O13=THEIR_KNIGHT, N13="lake", P13="forest")
    assert outcome == ({"O13": THEIR_BARON}, {2: 3})


def test_a_tie_between_knights_sends_both_back():
    assert fight(M13=MY_KNIGHT, O13=THEIR_KNIGHT, N13="lake") == ({}, {})


def test_your_own_knights_never_fight_and_earn_a_shared_tile_once():
    outcome = fight(M13=MY_KNIGHT, O13=MY_KNIGHT, N13="village")
    assert outcome == ({"M13": MY_BARON, "O13": MY_BARON}, {1: 3})


def test_after_one_of_your_knights_has_failed_another_with_that_rival_goes_back_unfought():
    tiles = {"N13": "lake", "P13": "lake", "O14": "village", "L13": "forest"}
    before = board(O13=THEIR_BARON, M13=MY_KNIGHT, Q13=MY_KNIGHT, **tiles)
    assert found(before, before.knights(), ())[1][-1] == events.Withdrew(1, "Q13")


def test_a_player_in_the_dungeon_fights_on_but_keeps_their_honour():
    outcome = fight(jailed=[2], O13=THEIR_BARON, M13=MY_KNIGHT, N13="village", L13="lake")
    assert outcome == ({"M13": MY_BARON}, {1: 4})


def test_a_small_barony_earns_half_rounded_up_and_never_less_than_nothing():
    assert fight(small=True, M13=MY_KNIGHT, L13="village")[1] == {1: 2}
    assert fight(small=True, M13=MY_KNIGHT, L13="ruin")[1] == {}


def test_a_small_barony_fights_at_half_strength_against_a_baron_in_full():
    tiles = {"N13": "lake", "L13": "village", "P13": "forest"}
    assert fight(small=True, O13=THEIR_BARON, M13=MY_KNIGHT, **tiles)[0] == {"O13": THEIR_BARON}


def test_the_page_foretells_a_fight_and_the_history_gives_its_sums():
    full = board(O13=THEIR_BARON, M13=MY_KNIGHT, N13="lake", M14="village", P13="forest")
    gap = replace(full, tiles={cell: t for cell, t in full.tiles.items() if cell != "L13"})
    state = replace(GAME.start(2, 1), phase=Phase.LAY, board=gap, hands={1: ("field",), 2: ()})
    move, voice = GAME.parse("lay field L13"), Voice(1, NAMES)
    assert GAME.preview(GAME.view(state, 1), move, voice).startswith(
        "Completes your knight at M13, who beats Ben’s baron 5 to 2."
    )
    state = replace(state, display=("lake",) * 3, turns=(Turn(1),))
    told = [p.text for event in GAME.play(state, 1, move)[1] for p in GAME.narrate(event, voice)]
    assert "Your knight at M13 (3 + 2 = 5) beat Ben’s baron at O13 (2)." in told
