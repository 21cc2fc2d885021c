"""Whole matches through a real SMTP server, using only the mails' links and the pages' forms."""

import random

import pytest

from pbem.games import all_games
from pbem.matches.records import verify
from tests.support.world import address


@pytest.mark.parametrize(
    ("key", "database_url"),
    [*((key, "sqlite") for key in all_games()), ("conquest", "postgresql")],
    indirect=["database_url"],
)
def test_friends_play_from_the_invitation_to_the_result(world, key):
    rng = random.Random(3)
    names = ("Ada", "Ben", "Cy")[: min(3, all_games()[key].player_counts[-1])]
    friends = "; ".join(map(address, names[1:]))
    world.sign_in("Ada").open("/").follow("Start a match").press(
        "Invite", game=key, friends=friends
    )
    results, turn_mails = {}, []
    while len(results) < len(names):
        mails = world.wait(minutes=20)
        assert mails, "the match has stalled"
        for mail in mails:
            if mail.kind == "invitation":
                world.open(mail.link("Answer")).press("Yes")
            elif mail.kind == "turn":
                turn_mails.append(mail)
                play_turn(world, mail, rng)
            elif mail.kind == "result":
                results[mail.recipient] = mail
            else:
                assert mail.kind == "reveal"

    record = world.open(results[address("Ada")].seat_link).follow("Download").response.json
    assert verify(record) >= 1
    assert record["seed_hash"] in turn_mails[0].words
    assert not any(record["seed"] in mail.words for mail in turn_mails)
    for mail in results.values():
        assert record["seed"] in mail.words
        for name, score, place in zip(
            record["names"], record["scores"], record["places"], strict=True
        ):
            assert f"{place}. {name}: {score}" in mail.text


def play_turn(world, mail, rng):
    if links := mail.links("m"):
        page = world.open(rng.choice(links[:-1] or links)).press()
    else:
        page = world.open(mail.seat_link)
    while page.heading in ("It’s your turn", "Your turn is not finished"):
        page = page.play(rng.choice(page.moves[:-1] or page.moves))
        assert page.status == 200
    assert page.heading.startswith("Done: waiting for") or "The match is over" in page.text
