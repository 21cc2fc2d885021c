import re

import pytest

from pbem.display.perspective import Perspective
from pbem.drawing.scene import Label
from pbem.gamekit.log import play_through
from pbem.games.rival_kings import GAME
from pbem.games.rival_kings.state import Court
from pbem.language import LANGUAGES, speaking
from pbem.replies.moves import parse_moves, read_moves
from pbem.replies.words import words_of
from tests.games.rival_kings.positions import revealed, story, voice, whole_match

TWINS = {"S1": ("monk", "guard"), "S2": (), "B1": ("fortress", "mill"), "B2": ("fortress", "farm")}


def merchant(**options):
    state = revealed("F", "F*", "A", stacks=TWINS, **options).with_role(1, clashing=False)
    state = GAME.play(GAME.play(state, 3, GAME.parse("done"))[0], 2, GAME.parse("done"))[0]
    return Perspective(GAME, voice(state, 1), GAME.view(state, 1), tuple(GAME.legal(state, 1)))


@pytest.mark.parametrize(
    ("move", "english", "german"),
    [
        ("coins S1", "Take the coins under the monk", "Münzen unter dem Mönch nehmen"),
        (
            "coins S2",
            "Take the coins under the right subject stack",
            "Münzen unter dem Untertanenstapel (rechts) nehmen",
        ),
        (
            "coins B1",
            "Take the coins under the left fortress",
            "Münzen unter der Festung (links) nehmen",
        ),
        (
            "build B2",
            "Build the right fortress for 4 coins",
            "Die Festung (rechts) für 4 Münzen bauen",
        ),
    ],
)
def test_a_stack_is_named_by_its_card_or_its_place(move, english, german):
    for language, label in (("en", english), ("de", german)):
        with speaking(language):
            seen = merchant()
            assert seen.explain(GAME.parse(move)) == label
            read = read_moves(words_of([f"glove, {label}"]), seen)
            assert read.is_sure
            assert list(map(str, read.options[0])) == ["glove", move]
            assert parse_moves(label, seen) == [GAME.parse(move)]


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("Take the coins under B2", "coins B2"),
        ("Build the fortress (B1) for 4 coins", "build B1"),
        ("Den Mönch (S1) für 2 Münzen anwerben", "recruit S1"),
        ("coins monk", "coins S1"),
        ("Use your hermit: put the fortress at the bottom of B2", "use B2"),
        ("Deinen Einsiedler nutzen: die Festung unter den Stapel B2 legen", "use B2"),
        ("use hermit left fortress", "use B1"),
    ],
)
def test_a_reply_may_name_a_stack_either_way(text, move):
    read = read_moves(words_of([text]), merchant(seat1=Court(subjects=("hermit",))))
    assert (read.is_sure, read.options) == (True, [(GAME.parse(move),)])


def test_a_cards_name_alone_buys_it():
    read = read_moves(words_of(["the monk please"]), merchant())
    assert (read.is_sure, read.options) == (True, [(GAME.parse("recruit S1"),)])


def test_a_reply_that_fits_two_stacks_is_asked_about():
    read = read_moves(words_of(["build the fortress"]), merchant())
    assert [str(move) for (move,) in read.options] == ["build B1", "build B2"]


def test_the_history_names_the_card_that_lay_on_the_coins():
    state, events = story("AF", "coins B1")
    (told,) = GAME.narrate(events[-1], voice(state, 2))
    assert told.text == "Ada took 2 coins from under the quarry."


def test_the_last_reveal_is_described_until_the_next():
    state, _events = story("CF", "steal build", "done", "done")
    assert (
        "The last cards played: Ada: Bishop (C), You: Merchant (F). "
        "Ada attacked you. Ada stole “build” from you."
    ) in GAME.describe(GAME.view(state, 2), voice(state, 2))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_player_reads_the_notation_of_a_stack(language):
    match, texts = whole_match(3), [GAME.sample_turn]
    with speaking(language):
        for state, events in play_through(GAME, match.states[0], match.log):
            seat = min(GAME.waiting(state), default=1)
            view, own = GAME.view(state, seat), voice(state, seat)
            texts += GAME.describe(view, own)
            texts += [passage.text for event in events for passage in GAME.narrate(event, own)]
            texts += [s.text for s in GAME.scene(view, own).shapes if isinstance(s, Label)]
            for move in GAME.legal(state, seat):
                texts += GAME.explain(view, move, own), GAME.outline(move, own)
    assert [text for text in texts if re.search(r"\b[SB][12]\b", text)] == []
