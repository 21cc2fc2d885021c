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
