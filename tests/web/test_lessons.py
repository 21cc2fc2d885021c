"""Each game's lesson, and the ways that lead to it."""

import re
from dataclasses import replace

import pytest

from pbem.gamekit.lessons import steps
from pbem.games import all_games
from pbem.language import LANGUAGES, _, speaking
from tests.support.conversations import invited, invited_to_a_league
from tests.support.packages import NIM

each_game = pytest.mark.parametrize("key", all_games())


def pages_of(world, url):
    """Follows the taps that are asked for, each in a browser that has no cookie."""
    pages = [world.open(url)]
    while links := {link["href"] for link in pages[-1].soup.select("a[rel=next]")}:
        (link,) = links
        pages.append(world.open(link))
    return pages


def note_of(page):
    return page.soup.select(".note p")[-1].get_text()


@each_game
@pytest.mark.parametrize("language", LANGUAGES)
def test_it_is_8_to_12_taps_on_the_board_and_stores_nothing(world, key, language):
    before = world.dump()
    *tapped, last = pages = pages_of(world, f"/learn/{key}?lang={language}")
    assert 8 <= len(tapped) <= 12
    assert all(
        page.soup.select("svg a[rel=next]") and 'class="arrow"' in page.markup for page in tapped
    )
    assert {page.soup.html["lang"][:2] for page in pages} == {language}
    assert len({note_of(page) for page in pages}) == len(pages)
    assert [page.url for page in pages if "Set-Cookie" in page.response.headers] == []
    assert f"/matches/new?game={key}" in last.link("Play a match")
    assert world.dump() == before


@each_game
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_note_has_two_sentences_at_most_and_a_term_one(key, language):
    def sentences(text):
        return len(re.findall(r"[.!?](?: |$)", _(text)))

    game = all_games()[key]
    with speaking(language):
        assert {sentences(step.note) for step in steps(game)} <= {1, 2}
        assert {sentences(term.meaning) for term in game.glossary} == {1}


@each_game
def test_another_tap_gets_a_word_and_back_leads_to_the_page_before(world, key):
    *tapped, last = pages_of(world, f"/learn/{key}")
    for page, following in zip(tapped, [*tapped[1:], last], strict=True):
        other = page.soup.select_one("svg a:not([rel])")
        astray = world.open(other["href"])
        assert f"“{other.title.get_text()}” is allowed too" in astray.text
        assert astray.soup.select("a[rel=next]") == page.soup.select("a[rel=next]")
        assert note_of(following.follow("Back")) == note_of(page)


@pytest.mark.parametrize(
    ("key", "news"),
    [
        ("rival-kings", ["You clashed with Robin", "stole from Robin"]),
        ("baron", ["barony at L12: +5 honour", "5 to 3: +8 honour", "O13: −3 honour"]),
        ("conquest", ["You took Mexico", "8 to 8", "You 9 Robin 4", "Mexico 6/6"]),
    ],
)
def test_what_its_notes_tell_of_really_happens(world, key, news):
    told = " ".join(page.text for page in pages_of(world, f"/learn/{key}"))
    assert [words for words in news if words not in told] == []


@pytest.mark.parametrize(
    "query", ["step=0", "step=-3", "step=x", "tried=999", "tried=<b>", "lang=x"]
)
def test_an_odd_address_shows_the_start(world, query):
    assert world.open(f"/learn/baron?{query}").text == world.open("/learn/baron").text


def test_the_match_that_it_offers_is_that_game_against_a_bot(world):
    offer = world.open("/learn/baron?step=99").link("Play a match")
    page = world.signed_in("Ada").open(offer).press("Invite")
    assert "Baron with Bot" in page.text


def test_a_game_without_one_has_no_page_and_no_link(make_world, packages):
    packages.install("nim_game", NIM)
    world = make_world()
    match = world.start("Ada", "bot", game="nim")
    assert [world.open(f"/learn/{key}").status for key in ("nim", "chess")] == [404, 404]
    for page in (world.open("/"), world.open("/rules/nim"), match.page("Ada")):
        assert "/learn/nim" not in page.markup
    assert world.mail("Ada").links("learn") == []


def test_a_game_without_a_picture_is_taught_by_buttons(make_world, packages, monkeypatch):
    packages.install("nim_game", NIM)
    log = [{"seat": 1, "move": "take 2", "note": "Leave eleven."}]
    lesson = replace(all_games()["baron"].lesson, log=log)
    monkeypatch.setitem(all_games(), "nim", replace(all_games()["nim"], lesson=lesson))
    page = make_world().open("/learn/nim")
    assert "“Take 3” is allowed too" in page.follow("Take 3").text
    assert "11 stones" in page.follow("Take 2").text


def test_the_front_page_and_the_rules_lead_to_it(world):
    for key in all_games():
        pages = world.open("/"), world.signed_in("Ada").open("/"), world.open(f"/rules/{key}")
        assert all(page.soup.find("a", href=f"/learn/{key}") for page in pages)


def test_invitations_and_turns_open_it_in_a_new_tab_without_their_secret(world):
    mails = invited(world), invited_to_a_league(world)
    pages = [world.open(mail.link("Answer")) for mail in mails]
    for mail in mails:
        assert mail.links("learn") == ["http://play.example.org/learn/conquest"]
    for page in (*pages, world.start("Kit", "bot", game="conquest").page("Kit")):
        assert page.soup.find("a", href="/learn/conquest")["target"] == "_blank"


def test_only_a_first_turn_mail_leads_to_it_and_in_the_players_language(make_world):
    world = make_world(language="de")
    match = world.start("Ada", "bot", game="baron")
    assert world.mail("Ada").links("learn") == ["http://play.example.org/learn/baron?lang=de"]
    for _move in range(3):
        match.move_well()
    (second,) = world.wait(minutes=20)
    assert (second.kind, second.links("learn")) == ("turn", [])
