"""Times as people say them."""

from datetime import UTC, datetime

import pytest

from pbem.db.tables import Player
from pbem.display.times import deadline_text, moment_text
from pbem.language import speaking

MONDAY_NIGHT = datetime(2027, 1, 4, 22, 30, tzinfo=UTC)


def viennese(introduced=True):
    return Player(address="", address_key="", name="", zone="Europe/Vienna", introduced=introduced)


@pytest.mark.parametrize(
    ("day", "hour", "minute", "english", "german"),
    [
        (4, 22, 45, "today at 23:45", "heute, 23:45 Uhr"),
        (4, 23, 0, "today at midnight", "heute um Mitternacht"),
        (4, 23, 1, "tomorrow at 00:01", "morgen, 00:01 Uhr"),
        (10, 9, 0, "Sunday at 10:00", "Sonntag, 10:00 Uhr"),
        (11, 9, 0, "Monday 11 January at 10:00", "Montag, 11. Januar, 10:00 Uhr"),
        (3, 9, 0, "Sunday 3 January at 10:00", "Sonntag, 3. Januar, 10:00 Uhr"),
    ],
)
def test_a_page_gives_a_near_day_by_its_name(day, hour, minute, english, german):
    moment = datetime(2027, 1, day, hour, minute, tzinfo=UTC)
    assert deadline_text(moment, viennese(), MONDAY_NIGHT) == english
    with speaking("de"):
        assert deadline_text(moment, viennese(), MONDAY_NIGHT) == german


def test_the_zone_is_named_unless_the_reader_has_chosen_it():
    said = [moment_text(MONDAY_NIGHT, one) for one in (viennese(), viennese(False), "UTC")]
    assert said == [
        "Monday 4 January at 23:30",
        "Monday 4 January at 23:30 (Vienna time)",
        "Monday 4 January at 22:30 (UTC)",
    ]
    with speaking("de"):
        assert moment_text(MONDAY_NIGHT, "Europe/Vienna").endswith("Uhr (Ortszeit Wien)")


def test_a_mail_keeps_the_date_as_it_may_be_read_days_later(world):
    world.signed_in("Ada")
    match = world.start("Ada", "bot", clock="1d")
    assert "by Tuesday 5 January at 09:00." in world.mail("Ada").words
    assert "by tomorrow at 09:00." in match.page("Ada").text


@pytest.mark.parametrize("zone", ["Europe/Vienna", "Asia/Calcutta", "US/Pacific", "UTC"])
def test_the_list_has_each_city_once_in_german_and_keeps_the_players_zone(world, zone):
    browser = world.signed_in("Ada")
    world.change_player("Ada", language="de", zone=zone)
    page = browser.open("/settings")
    assert [page.response.text.count(f">{city}<") for city in ("Wien", "Kalkutta")] == [1, 1]
    assert page.value("zone") == zone
