import pytest

from pbem.games import all_games
from pbem.games.rival_kings.state import KIND_OF


@pytest.mark.parametrize("key", all_games())
def test_each_game_has_a_rules_page_that_marks_house_rules(world, key):
    page = world.open(f"/rules/{key}")
    assert "unofficial adaptation" in page.text
    assert len(page.soup.select(".house")) > 5


def test_rival_kings_lists_every_card(world):
    text = world.open("/rules/rival-kings").text.lower()
    assert [card for card in (*KIND_OF, "regent", "merchant") if card not in text] == []


@pytest.mark.parametrize("key", all_games())
def test_the_boards_legend_and_the_topics_lead_to_their_places(world, key):
    rules, game = world.open(f"/rules/{key}").soup, all_games()[key]
    legend = world.start("Ada", "bot", game=key).page("Ada").soup.select(".legend a")
    for link, term in zip(legend, game.glossary, strict=True):
        path, _mark, place = link["href"].partition("#")
        assert (path, rules.find(id=place).dd.get_text()) == (f"/rules/{key}", term.meaning)
    topics = rules.select(".topics a")
    assert len(topics) > 4
    assert all(rules.find(id=link["href"][1:]).get_text() == link.get_text() for link in topics)


@pytest.mark.parametrize(
    ("key", "told"),
    [
        ("rival-kings", "A clash between you and Robin"),
        ("baron", "(2 + 2 + 1 = 5) beat Robin’s baron at O13 (1 + 1 + 1 = 3)"),
        ("conquest", "You attacked Peru from Brazil, and lost: 8 to 8."),
    ],
)
def test_an_example_is_a_picture_with_what_happened(world, key, told):
    figures = world.open(f"/rules/{key}").soup.select("figure:has(svg) figcaption")
    assert any(told in caption.get_text() for caption in figures)
