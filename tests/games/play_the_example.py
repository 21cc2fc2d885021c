"""Run where our wheel and the example are installed. It prints where `pbem` came from."""

from contextlib import closing
from pathlib import Path

import pbem as package
from tests.support.commands import pbem
from tests.support.league import League
from tests.support.mail import running_smtp_server
from tests.support.world import World

KEY = "four-in-a-row"


def play(world, match, answer):
    """Whoever begins fills the first column, and so wins."""
    first = match.awaited[0]
    while match.awaited:
        (name,) = match.awaited
        answer(world.mail(name, "turn"), 1 if name == first else 2)
        world.skip(minutes=20)
    assert (match.seat(first)["place"], match.step) == (1, 7)
    return first


with running_smtp_server() as smtp, closing((world := World(Path("data"), smtp)).site.db):

    def by_link(mail, column):
        assert mail.pictures
        world.open(mail.link(f"Drop {column}")).press()

    def by_reply(mail, column):
        world.reply(mail, f"Spalte {column}")

    play(world, world.start("Eve", "Flo", game=KEY), by_link)
    world.language = "de"
    play(world, world.start("Gus", "Hal", game=KEY), by_reply)
    assert "untersten freien Platz" in world.open(f"/rules/{KEY}").text
    page = world.open(f"/learn/{KEY}")
    while tap := page.soup.select_one("svg a[rel=next]"):
        page = world.open(tap["href"])
    assert "Du 1 Robin 0" in page.text
    assert "nah an der Mitte" in page.text
    world.language = "en"
    cup = League(world, 3, KEY, format="cup")
    for _round in range(2):
        winner = play(world, cup.matches()[0], by_link)
    world.skip()
    assert cup.summary["champions"] == [winner]
    outcome = pbem("game", "check", KEY)
    assert outcome.status == 0, outcome.out
print(package.__file__)
