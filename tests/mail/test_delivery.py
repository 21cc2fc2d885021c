"""Bounces, digests, unsubscribing and caps."""

from datetime import timedelta

import pytest

from pbem.mail.incoming.receiving import receive
from tests.support.commands import pbem
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.samples import conquest_turn, sample
from tests.support.world import START, address


@pytest.mark.parametrize(
    ("name", "why"),
    [("bounce-hard-dsn.eml", "address does not exist"), ("complaint-arf.eml", "reported as spam")],
)
@on_both_databases
def test_mail_stops_until_the_address_is_mended(world, name, why):
    browsers = {player: world.sign_in(player) for player in ("Ada", "Ben")}
    match, mail = conquest_turn(world)
    (player,), step = match.awaited, match.step
    other = "Ben" if player == "Ada" else "Ada"
    receive(world.site, sample(name, mail))
    assert (world.wait(days=2, hours=12), match.step) == ([], step)
    assert why in match.page(player).text
    assert "can’t be reached" in match.page(other).text
    assert why not in match.page(other).text

    browsers[player].open("/settings").press("Save", address=address("New"))
    browsers[player].open(world.mail("New").links("address")[0]).press()
    assert world.mail("New").kind == "turn"
    receive(world.site, b"Message-ID: <late@example.org>\r\n" + sample(name, mail))
    assert "can’t be reached" not in match.page(other).text


def test_the_operator_can_mend_an_address(world, smtp, monkeypatch):
    smtp.refusals[address("Ada")] = "550 5.1.1 No such user"
    world.start("Ada", "bot")
    world.send()
    monkeypatch.setattr("pbem.cli.players.command_site", lambda: world.site)
    assert pbem("player", "address", address("Ada"), address("Right")).status == 0
    assert world.mail("Right").kind == "turn"


@on_both_databases
def test_a_digest_comes_at_the_players_hour_and_can_be_played_from(world):
    settings = world.sign_in("Ada", zone="Asia/Tokyo").open("/settings")
    settings.press("Save", delivery="digest", hour="7")
    slow, urgent = (
        world.start("Ada", "bot", clock="9d"),
        world.start("Ada", "bot", game="baron", clock="2d"),
    )
    assert (world.send(), urgent.deadline("Ada")) == ([], None)
    assert world.wait(hours=13, seconds=-1) == []
    (digest,) = world.wait(seconds=1)
    assert (digest.kind, len(digest.pictures)) == ("digest", 2)
    assert urgent.deadline("Ada") == START + timedelta(days=2, hours=13)
    assert digest.words.index("Baron with") < digest.words.index("Rival Kings with")
    assert slow.summary["seed_hash"] in digest.words
    before = slow.step
    world.open(digest.links("m")[-1]).press()
    assert slow.step > before
    assert [mail.kind for mail in world.wait(days=1) + world.wait(hours=15)] == [
        "digest",
        "reminder",
    ]


def test_a_long_digest_stays_under_the_clipping_size_and_links_every_match(world):
    world.sign_in("Ada").open("/settings").press("Save", delivery="digest")
    for _ in range(16):
        world.start("Ada", "bot", game="conquest")
    (digest,) = world.wait(days=1)
    assert len(digest.html.encode()) < 80_000
    assert len({link.partition("?")[0] for link in digest.links("s")}) == 16


@pytest.mark.parametrize("encoding", ["application/x-www-form-urlencoded", "multipart/form-data"])
def test_one_click_unsubscribes(world, encoding):
    match = world.start("Ada", "bot")
    headers = world.mail("Ada").message
    assert headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert headers["List-Id"] == "pbem <pbem.example.org>"
    url = headers["List-Unsubscribe"].strip("<>")
    world.open(url)
    assert [mail.kind for mail in world.wait(days=2, hours=12)] == ["reminder"]
    click = {"List-Unsubscribe": "One-Click"}
    assert world.app.test_client().post(url, data=click, content_type=encoding).status_code == 200
    assert (world.wait(days=1), match.seat("Ada")["misses"]) == ([], 1)
    assert match.deadline("Ada")


@pytest.mark.parametrize(
    ("typed", "in_links"),
    [
        ("https://spielbüro.example", "https://xn--spielbro-c6a.example"),
        ("https://Straße.example:8443/züge/", "https://xn--strae-oqa.example:8443/z%C3%BCge"),
    ],
)
def test_a_site_with_an_umlaut_has_plain_links(make_world, typed, in_links):
    world = make_world(PBEM_BASE_URL=typed)
    world.start("Ada", "bot")
    mail = world.mail("Ada")
    assert f"\r\nList-Unsubscribe: <{in_links}/u/".encode() in mail.raw
    assert all(link.startswith(in_links) for link in mail.text_links)


def test_each_stream_has_its_own_list_id(world):
    ada = world.sign_in("Ada")
    ada.open("/matches/new").press("Invite", friends=address("Zoe"))
    League(world, 2, clock="30d")
    world.wait(days=7)
    ids = {mail.kind: mail.message["List-Id"] for mail in world.smtp.received}
    assert ids["turn"] == ids["season"] == "pbem <pbem.example.org>"
    assert ids["standings"] == "pbem <standings.pbem.example.org>"
    assert ids["invitation"] == "pbem <invitations.pbem.example.org>"
    assert ids["sign-in"] == "pbem <account.pbem.example.org>"


@on_both_databases
def test_caps_hold_mail_back_and_sign_in_goes_first(make_world):
    world = make_world(PBEM_MAILS_AN_HOUR="2", PBEM_MAILS_A_DAY="3")
    world.start("Ada", "Ben", "Cy", "Dee")
    world.skip(seconds=1)
    world.open("/sign-in").press(address=address("Eve"))
    assert [mail.kind for mail in world.send()] == ["sign-in", "turn"]
    assert [len(world.wait(hours=hours)) for hours in (0.5, 0.5, 22, 1)] == [0, 1, 0, 2]
