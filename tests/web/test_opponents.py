"""Finding opponents without an address: by name, through a host, and at an open table."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.world import Match, address


def form_of(world, name):
    return world.signed_in(name).open("/matches/new")


def known_to(world, name):
    boxes = form_of(world, name).soup.select("input[name=known]")
    return {box.find_next("span").text: box["value"] for box in boxes}


def tables_for(world, name):
    return world.signed_in(name).open("/tables")


@on_both_databases
def test_opponents_and_league_mates_are_invited_by_name_unless_they_keep_out(world):
    League(world, 3, at_once=1)
    world.start("Ada", "Kit")
    form_of(world, "Ada").press("Invite", friends=address("Stranger"))
    known = known_to(world, "Ada")
    assert (list(known), list(known_to(world, "Org"))) == (
        ["Ben", "Cy", "Kit"],
        ["Ada", "Ben", "Cy"],
    )
    world.signed_in("Cy").open("/settings").press("Save", listed=[])
    for unknown in (known["Cy"], world.player("Stranger").id):
        assert "by name" in form_of(world, "Ada").press("Invite", known=unknown).error
    lobby = form_of(world, "Ada").press("Invite", known=known["Kit"])
    assert ("Kit invited" in lobby.text, "kit@" in lobby.markup) == (True, False)
    assert "ada@" not in world.mail("Kit", "invitation").words


def test_a_host_arranges_a_match_for_others_and_hears_how_it_goes(world):
    friends = f"{address('Ben')}, {address('Cy')}"
    lobby = form_of(world, "Ada").press("Invite", friends=friends, arranges="on")
    match = Match(world, lobby.url.rpartition("/")[2])
    for name in ("Ben", "Cy"):
        assert "Ada arranges it" in world.mail(name, "invitation").words
        world.open(world.mail(name, "invitation").link("Answer")).press("Yes")
    assert sorted(match.awaited) == ["Ben", "Cy"]
    assert "has begun" in world.mail("Ada").subject
    assert "/watch/" in lobby.browser.open(lobby.url).url
    match.page("Ben").follow("Resign").press()
    assert "Cy won" in world.mail("Ada").subject
    assert "Cy won" in lobby.browser.open("/").text
    assert (
        "at least one person" in form_of(world, "Ada").press("Invite", bots=2, arranges="on").error
    )


def test_a_seat_is_taken_given_up_and_filled_with_a_bot(world):
    lobby = form_of(world, "Ada").press("Invite", free=3)
    assert world.open("/tables").heading == "Sign in"
    world.signed_in("Ben").open("/settings").press("Save", listed=[])
    tables_for(world, "Ben").press("Take a seat")
    assert "2 of 4 seats are free. Already seated: Ada and a member" in tables_for(world, "Cy").text
    tables_for(world, "Cy").press("Take a seat").press("Give up")
    lobby.browser.open(lobby.url).press("fill them")
    assert sorted(Match(world, lobby.url.rpartition("/")[2]).awaited) == ["Ada", "Ben"]
    assert "Nobody is looking" in tables_for(world, "Cy").text


@on_both_databases
def test_two_who_take_the_last_seat_at_once_get_one_seat_and_one_clear_answer(world):
    form_of(world, "Ada").press("Invite", free=1)
    pages, together = [tables_for(world, name) for name in ("Ben", "Cy")], Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda page: (together.wait(), page.press("Take a"))[1], pages))
    assert {page.error for page in answers} == {
        None,
        "Someone else was quicker: this table is full.",
    }
    assert len(world.dump()["turn"]) == 2


@on_both_databases
def test_new_tables_are_mailed_once_a_day_at_most_and_lapse_after_a_week(world):
    for name in ("Ada", "Ben"):
        tables_for(world, name).press("Mail me new")
    form_of(world, "Ada").press("Invite", free=2)
    (mail,) = world.wait(minutes=1)
    assert mail.recipient == address("Ben")
    assert "Waiting for more players" in world.open(mail.links("t")[0]).press("Take a seat").text
    form_of(world, "Ada").press("Invite", free=1, game="baron")
    world.skip(minutes=1)
    form_of(world, "Ada").press("Invite", free=1, game="conquest")
    assert world.wait(hours=23) == []
    (mail,) = world.wait(hours=1)
    assert (len(mail.links("t")), world.wait(days=2)) == (2, [])
    world.open(mail.link("No more mail")).press()
    assert world.player("Ben").tables_told_at is None
    closed = [m.recipient for m in world.wait(days=4) if "Too few took a seat" in m.subject]
    assert sorted(closed) == [*[address("Ada")] * 3, address("Ben")]
    assert "no longer open" in world.open(mail.links("t")[0]).text


@on_both_databases
def test_a_table_with_a_silent_guest_hides_their_name_and_lapses_too(world):
    form_of(world, "Ada").press("Invite", friends=address("Secret"), free=1)
    assert "Ada and 1 more, not yet known" in world.mail("Secret").words
    lobby = tables_for(world, "Cy").press("Take a seat")
    assert ("A guest invited" in lobby.text, "Secret" in lobby.text) == (True, False)
    assert "Nobody is looking" in tables_for(world, "Dee").text
    assert len(world.wait(days=7)) == 3
