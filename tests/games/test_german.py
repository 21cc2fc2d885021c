"""In German, territories, cards and tiles have their articles and cases."""

from fractions import Fraction

import pytest

from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.games.baron import names as tiles
from pbem.games.baron.state import TERRAINS
from pbem.games.conquest import names as lands
from pbem.games.rival_kings import names as cards
from pbem.games.rival_kings import words
from pbem.games.rival_kings.state import CHARACTERS, KIND_OF
from pbem.language import _, filled, speaking

VOICE = Voice(1, ("Ada", "Ben"))


@pytest.fixture(autouse=True)
def in_german():
    with speaking("de"):
        yield


@pytest.mark.parametrize(
    ("key", "move", "label"),
    [
        ("conquest", "attack ukraine balkans", "Den Balkan von der Ukraine aus angreifen"),
        ("conquest", "attack nile sahara", "Die Sahara vom Nil aus angreifen"),
        ("conquest", "attack peru brazil", "Brasilien von Peru aus angreifen"),
        ("conquest", "attack atlantis mu", "mu von atlantis aus angreifen"),
        ("conquest", "place 2 balkans", "2 Einheiten auf dem Balkan einsetzen"),
        ("conquest", "place 2 baltic", "2 Einheiten im Baltikum einsetzen"),
        ("conquest", "place 1 borneo", "1 Einheit auf Borneo einsetzen"),
        ("baron", "lay forest N13", "Den Wald auf N13 legen"),
        ("baron", "discard village", "Das Dorf abwerfen"),
        ("rival-kings", "play A", "Den Regenten (A) spielen"),
        ("rival-kings", "play B", "Die Herzogin (B) spielen"),
    ],
)
def test_a_label_has_its_articles(key, move, label):
    game = all_games()[key]
    assert game.outline(game.parse(move), VOICE).split(":")[0] == label


def test_history_previews_and_refusals_have_theirs():
    played = "%(who)s played the %(card)s."
    assert VOICE.did(1, played, card=cards.ranked("B")) == "Du hast die Herzogin (B) gespielt."
    assert VOICE.did(2, played, card=cards.ranked("A")) == "Ben hat den Regenten (A) gespielt."
    assert _("matches %(card)s", card=cards.partner("mill")) == "passt zum Müller"
    attackers = f"{cards.ranked('A')} oder {cards.ranked('E')}"
    assert _("Can be attacked by the %(cards)s.", cards=attackers) == (
        "Kann vom Regenten (A) oder von der Gesandten (E) angegriffen werden."
    )
    assert _("You have no %(tile)s in your hand.", tile=tiles.terrain("lake")) == (
        "Du hast keinen See auf der Hand."
    )


def test_every_card_and_tile_has_an_article():
    every = (
        *map(cards.card, KIND_OF),
        *map(cards.ranked, CHARACTERS),
        *map(tiles.valued, TERRAINS),
    )
    for name in every:
        assert filled("%(name__nom)s", {"name": name}) in {
            f"{a} {name}" for a in ("der", "die", "das")
        }


def test_a_score_rises_or_falls():
    assert words._score_change(4, 5) == "Deine Punkte steigen von 4 auf 5."
    assert words._score_change(5, 4) == "Deine Punkte sinken von 5 auf 4."


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", ["66.7%", "50%", "over 99.9%", "84%", "<1%", ">99%"]),
        ("de", ["66,7\xa0%", "50\xa0%", "über 99,9\xa0%", "84\u202f%", "<1\u202f%", ">99\u202f%"]),
    ],
)
def test_per_cent_follows_the_locale(language, written):
    odds = all_games()["conquest"].rules_facts()["odds"]
    with speaking(language):
        exact = map(lands.percent, (Fraction(2, 3), Fraction(1, 2), Fraction(9999, 10000)))
        assert [*exact, odds(2, 1), odds(2, 8), odds(8, 2)] == written
