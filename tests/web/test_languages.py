from dataclasses import replace
from itertools import pairwise

import pytest

from pbem.display.perspective import Perspective
from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.language import speaking
from tests.support.conversations import sure_moves
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.playing import NAMES, play_out
from tests.support.world import address


def test_a_visitor_gets_the_browsers_language_and_can_choose_another(world):
    accepted = {"de-AT,en;q=0.8": "de", "fr,de;q=0.5": "de", "en,de": "en-GB", "fr": "en-GB"}
    for header, language in accepted.items():
        assert world.browser(header).open("/").soup.html["lang"] == language
    browser = world.browser("en")
    browser.open("/").follow("Deutsch")
    assert "Ritter" in browser.open("/rules/baron").text


@on_both_databases
def test_an_invitee_gets_the_hosts_language_and_one_match_mixes_both(world):
    form = world.sign_in("Ada", language="de").open("/matches/new")
    form.press("Invite", game="rival-kings", friends=address("Ben"))
    invitation = world.mail("Ben")
    assert invitation.soup.html["lang"] == "de"
    world.open(invitation.link("Answer")).follow("English").press("Yes, I’ll play")
    first = {name: world.mail(name) for name in ("Ada", "Ben")}
    assert [mail.soup.html["lang"] for mail in first.values()] == ["de", "en-GB"]
    # The page of a link speaks to its holder, whatever the browser asks for.
    assert "Herzogin" in world.browser("en").open(first["Ada"].seat_link).text
    assert "Duchess" in world.browser("de").open(first["Ben"].seat_link).text


def test_a_sign_in_mail_is_in_the_language_in_which_it_was_asked_for(world):
    world.signed_in("Ada").open("/matches/new").press("Invite", friends=address("Ben"))
    for name, afterwards in (("Ada", "en-GB"), ("Ben", "de")):
        browser = world.browser("de")
        browser.open("/sign-in").press(address=address(name))
        mail = world.mail(name, "sign-in")
        page = browser.open(mail.links("in")[0])
        assert (mail.soup.html["lang"], page.soup.html["lang"]) == ("de", "de")
        # Only someone who has never chosen a language takes this one on.
        assert page.press().soup.html["lang"] == afterwards


def test_a_change_of_language_holds_for_the_next_mail_with_its_dates(world):
    world.sign_in("Ada").open("/settings").press("Save", language="de")
    world.start("Ada", "bot")
    assert "Donnerstag, 7. Januar" in world.mail("Ada", "turn").words


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("key", all_games())
def test_every_move_is_understood_as_the_mail_words_it(key, language):
    game = all_games()[key]
    with speaking(language):
        for state in play_out(game, 2, "spoken").states[::4]:
            for seat in game.waiting(state):
                seen = Perspective(game, Voice(seat, NAMES[:2]), game.view(state, seat))
                legal = game.legal(state, seat)
                for move in legal[:: len(legal) // 3 + 1]:
                    assert sure_moves(seen.spoken(move), seen) == [move]


def test_a_german_reply_plays_plans_and_talks_and_the_record_stays_canonical(make_world):
    world = make_world(language="de")
    match = world.start("Ada", "Ben")
    assert "spiele" in world.reply(world.mail("Ada"), "Hilfe")[0].words
    world.reply(world.mail("Ada"), "Ich spiele die Herzogin.\nspäter baue B1\nsag Viel Glück!")
    assert "Viel Glück!" in match.page("Ben").text
    assert "„Die Prägerei (links) für 4 Münzen bauen“ geplant" in match.page("Ada").text
    match.move("Ben")
    assert {"seat": match.seat("Ada")["seat"], "move": "play B"} in match.record["log"]


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("key", all_games())
def test_of_button_labels_typed_in_a_row_none_is_skipped(key, language):
    """Each is read, or the reading stops there. Otherwise a later "done" throws the turn away."""
    game, match, read = all_games()[key], play_out(all_games()[key], 2, "labels"), 0
    with speaking(language):
        for (before, entry), (state, later) in pairwise(zip(match.states, match.log, strict=False)):
            if (seat := entry.get("seat")) and later.get("seat") == seat:
                voice, move = Voice(seat, NAMES[:2]), game.parse(later["move"])
                seen = Perspective(game, voice, game.view(before, seat))
                moves = sure_moves(game.explain(game.view(state, seat), move, voice), seen)
                assert moves in ([move], [])
                read += len(moves)
    assert read


@pytest.mark.parametrize(
    ("key", "reply", "moves"),
    [
        (
            "baron",
            "nimm 1, Wiese (0) auf N13 legen, Ritter auf N13 stellen",
            "take 1|lay meadow N13|knight N13",
        ),
        ("rival-kings", "Ich wähle den Regenten", "play A"),
        ("rival-kings", "B2 für 3 Münzen bauen, Marker an Ben geben", "build B2|fist 2"),
        ("rival-kings", "Ich möchte Markt bauen\nfertig", ""),
        ("rival-kings", "Die Herzogin (B) spielen", "play B"),
        (
            "baron",
            "Den Wald auf N13 legen, einen Ritter auf N14 stellen",
            "lay forest N13|knight N14",
        ),
        ("conquest", "Ich höre auf", "stop"),
        ("conquest", "Balkan von Ukraine aus angreifen", "attack ukraine balkans"),
        ("conquest", "Den Balkan von der Ukraine aus angreifen", "attack ukraine balkans"),
        ("conquest", "Ich greife vom Nil aus die Sahara an", "attack nile sahara"),
        ("conquest", "2 Einheiten in Peru setzen", "place 2 peru"),
        ("conquest", "2 Einheiten im Baltikum einsetzen", "place 2 baltic"),
        ("conquest", "Setze 1 Einheit am Nil ein", "place 1 nile"),
    ],
)
def test_german_as_people_write_it(world, key, reply, moves):
    with world.start("Ada", "Ben", game=key).read() as context, speaking("de"):
        seen = replace(Perspective.of(context, 1), voice=Voice(1, ("Ada", "Ben")), legal=())
        assert "|".join(map(str, sure_moves(reply, seen))) == moves


def test_a_reply_in_the_language_of_its_mail_outlasts_a_change_of_language(world):
    browser, match = world.sign_in("Ada", language="de"), world.start("Ada", "Ben")
    mail = world.mail("Ada", "turn")
    browser.open("/settings").press("Save", language="en")
    world.reply(mail, mail.soup.select_one("a[href*='/m/']").get_text().split("(")[0] + "spielen")
    assert match.awaited == ["Ben"]


def test_a_german_spreadsheet_gets_semicolons(world):
    league = League(world)
    league.decide(league.matches()[0])
    rows = world.browser("de").open(f"{league.url}/standings.csv").response.text.splitlines()
    assert "Saison;Staffel;Platz" in rows[0]
    assert {row.count(";") for row in rows} == {9}


def test_each_reader_gets_the_bots_names_in_their_own_language(world):
    world.sign_in("Ada", language="de")
    match = world.start("Ada", "Ben", "bot")
    for name, bot in (("Ada", "Bot Erle"), ("Ben", "Bot Alder")):
        assert bot in world.mail(name).subject
        assert bot in match.page(name).text


def test_a_deleted_account_gets_its_article_and_case(world):
    world.sign_in("Ada", language="de")
    match = world.start("Ada", "Ben", game="conquest")
    world.signed_in("Ben").open("/settings/delete").press("Yes")
    text = world.mail("Ada", "result").words
    assert "Conquest mit einem ehemaligen Mitglied" in text
    assert "Ein ehemaliges Mitglied hat aufgegeben" in match.page("Ada").text
