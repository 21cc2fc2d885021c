from itertools import product

import pytest

from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Sketch
from pbem.gamekit.voice import Recap
from pbem.games.conquest import GAME
from pbem.games.conquest.events import Attacked, FoundNoRoom, Placed, RoundBegan
from pbem.games.conquest.names import percent
from pbem.games.conquest.rules import chance_to_win
from pbem.language import speaking
from pbem.replies.moves import read_moves
from pbem.replies.words import words_of
from tests.games.conquest.positions import ADA, BEN, SPECTATOR, bots_match, fought, position

HIGH, LOW = (6, 5, 4, 6), (6, 6, 2, 3)


def won(target, defender=0):
    return Attacked(1, "mexico", target, HIGH, LOW, defender)


def lost(target, defender=0):
    return Attacked(1, "mexico", target, LOW, HIGH, defender)


# The recap


@pytest.mark.parametrize(
    ("events", "to_ben", "deed"),
    [
        ([RoundBegan(2)], "", None),
        ([won("peru"), Placed(1, "peru", 2)], "", "Ada took Peru, 21 to 17."),
        ([lost("peru")], "", "Ada failed to take Peru, 17 to 21."),
        ([lost("peru"), won("peru")], "", "Ada took Peru."),
        ([lost("texas"), won("peru"), lost("nile")], "", "Ada took Peru, but not Texas or Nile."),
        (
            [won("peru", 2), Placed(1, "peru", 2)],
            "You lost Peru, 17 to 21.",
            "Ada reinforced Peru.",
        ),
        ([lost("peru", 2), won("texas")], "You held Peru, 21 to 17.", "Ada took Texas, 21 to 17."),
        ([lost("peru", 2), won("texas", 2)], "You lost Texas, but held Peru.", None),
        ([FoundNoRoom(1, 3)], "", "Ada had no room for 3 units."),
        (
            [won(name, 2) for name in ("peru", "texas", "brazil", "nile", "congo")],
            "You lost Peru, Texas, Brazil, Nile and Congo.",
            None,
        ),
        (
            [won(name, 2) for name in ("peru", "texas", "brazil", "nile", "congo", "italy")],
            "You lost Peru, Texas, Brazil, Nile and 2 more.",
            None,
        ),
    ],
)
def test_the_recap_tells_what_was_done_to_the_reader_apart_from_the_rest(events, to_ben, deed):
    assert GAME.recap(events, BEN) == Recap(to_ben, {1: deed} if deed else {})


def test_the_attacker_and_a_spectator_hear_of_a_conquest_as_a_deed():
    assert GAME.recap([won("peru", 2)], ADA) == Recap("", {1: "You took Peru, 21 to 17."})
    assert GAME.recap([won("peru", 2)], SPECTATOR) == Recap("", {1: "Ada took Peru, 21 to 17."})


def test_the_one_territory_that_changed_hands_is_named_among_many_attacks():
    failures = [lost(name) for name in ("texas", "brazil", "nile", "congo")]
    assert GAME.recap([*failures, won("peru")], BEN).deeds[1].startswith("Ada took Peru")


def test_german_lists_have_their_articles():
    with speaking("de"):
        recap = GAME.recap([won("balkans", 2), won("ukraine", 2), lost("nile", 2)], BEN)
    assert recap.to_reader == "Du hast den Balkan und die Ukraine verloren, aber den Nil gehalten."


@pytest.mark.parametrize("seed", range(4))
def test_a_recap_stays_short_however_much_happened(seed):
    events = [event for _state, happened in bots_match(seed) for event in happened]
    for start in range(len(events)):
        for voice in (ADA, BEN, SPECTATOR):
            recap = GAME.recap(events[start:], voice)
            assert max(map(len, (recap.to_reader, *recap.deeds.values()))) <= 90


# A plan that stopped


def why(state, planned, events):
    return GAME.obstacle(GAME.view(state, 2), GAME.parse(planned), events, BEN)


@pytest.mark.parametrize("planned", ["attack peru brazil", "place 2 peru", "stop"])
def test_a_plan_names_who_took_the_readers_territory(planned):
    state, events = fought(position(colombia=(1, 5), peru=(2, 3)), "colombia", "peru")
    assert why(state, planned, events) == "Ada had taken Peru."


def test_a_planned_stop_blames_only_what_was_taken_from_the_reader():
    state, neutral = fought(position(mexico=(1, 6), peru=(2, 1)), "mexico", "colombia")
    assert why(state, "stop", neutral) == ""
    state, own = fought(state, "colombia", "peru")
    assert why(state, "stop", [*neutral, *own]) == "Ada had taken Peru."


def test_a_planned_attack_says_what_became_of_its_target():
    planned, before = "attack peru brazil", position(peru=(2, 4), brazil=(1, 5))
    assert why(before, planned, [Placed(1, "brazil", 2)]) == "Ada had reinforced Brazil."
    state, events = fought(before, "brazil", "guinea")
    assert why(state, planned, events) == "Ada had attacked from Brazil."
    state, events = fought(position(peru=(2, 4), guinea=(1, 5)), "guinea", "brazil")
    assert why(state, planned, [*events, Placed(1, "brazil", 1)]) == "Ada had taken Brazil."


@pytest.mark.parametrize(
    "planned",
    ["attack peru japan", "attack atlantis mu", "place 9 peru", "attack argentina brazil"],
)
def test_nobody_is_blamed_for_a_plan_that_could_never_work(planned):
    state = position(peru=(2, 4), argentina=(2, 1), brazil=(1, 5), colombia=(1, 5), japan=(1, 3))
    state, events = fought(state, "colombia", "mexico")
    assert why(state, planned, [*events, Placed(1, "brazil", 1), Placed(1, "japan", 1)]) == ""


# The result


def test_a_score_is_taken_apart_by_who_held_each_territory_before():
    state, first = fought(position(peru=(1, 5), guinea=(2, 1)), "peru", "brazil")
    state, second = fought(state, "brazil", "guinea")
    parts = GAME.score_parts(GAME.view(state, None), 1, [*first, *second])
    assert parts == {"never lost": 2, "from neutrals": 1, "from the opponent": 1}


@pytest.mark.parametrize("seed", range(4))
def test_the_parts_add_up_to_the_score_wherever_a_match_ends(seed):
    events = []
    for state, happened in bots_match(seed):
        events += happened
        parts = (GAME.score_parts(GAME.view(state, None), seat, events) for seat in (1, 2))
        assert tuple(sum(own.values()) for own in parts) == GAME.scores(state)


# Buttons


def buttons(state):
    sketch = Sketch(GAME.view(state, 1), GAME.legal(state, 1))
    return [one.label for one in GAME.shortcuts(sketch, ADA) if not one.spot]


def test_only_an_attack_at_good_odds_comes_before_stopping():
    stop = "Stop attacking, and place 1 unit"
    assert buttons(position(brazil=(1, 3), peru=(2, 2))) == ["Attack Peru from Brazil: 77.9%", stop]
    assert buttons(position(brazil=(1, 2))) == [stop]
    assert buttons(position(brazil=(1, 4))) == [stop]


def reading(text, attackers, defenders):
    state = position(virginia=(1, attackers), texas=(2, defenders))
    seen = Perspective(GAME, ADA, GAME.view(state, 1), tuple(GAME.legal(state, 1)))
    return read_moves(words_of([text]), seen)


@pytest.mark.parametrize(
    ("language", "label"),
    [
        ("en", "Attack Texas from Virginia: {}"),
        ("en", "Attack Texas from Virginia: {} to win"),
        ("de", "Texas von Virginia aus angreifen: {}"),
        ("de", "Texas von Virginia aus angreifen: Siegchance {}"),
    ],
)
def test_a_reply_may_quote_a_button_of_any_mail(language, label):
    meant = [(GAME.parse("attack virginia texas"),)]
    with speaking(language):
        for armies in product(range(2, 9), range(1, 9)):
            read = reading(label.format(percent(chance_to_win(*armies))), *armies)
            assert (read.is_sure, read.options) == (True, meant), armies
        assert not reading(label.format(percent(chance_to_win(3, 2))), 5, 5).is_sure
