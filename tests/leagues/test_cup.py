import re

import pytest

from pbem.leagues.formats.cup.bracket import plan
from tests.support.databases import on_both_databases
from tests.support.league import CAST, League, league_mail
from tests.support.world import Match, address


def cup_of(world, players, game="conquest", **terms):
    return League(world, players, game, name="Winter Cup", format="cup", **terms)


def played(cup):
    return [
        [match["seats"] for match in one["matches"] if match["id"]] for one in cup.summary["rounds"]
    ]


def subjects(world):
    return {
        m.recipient.partition("@")[0]: m.subject.rpartition(": ")[0] for m in league_mail(world)
    }


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_tables_are_even_and_large_enough_and_pairs_have_their_byes_first(seats):
    for fewest in range(2, seats + 1):
        for players in range(seats, 140):
            rounds = plan(players, seats, fewest)
            assert len(rounds[-1].tables) == 1
            for number, one in enumerate(rounds):
                sizes = [len(table) for table in one.tables if len(table) > 1]
                byes = [table[0] for table in one.tables if len(table) == 1]
                assert (
                    max(fewest, one.through + 1, max(sizes) - 1)
                    <= min(sizes)
                    <= max(sizes)
                    <= seats
                )
                assert byes == list(range(len(byes)))
                assert not byes or fewest > 2 or (number, seats) == (0, 2)


@on_both_databases
def test_eleven_in_pairs(world):
    cup = cup_of(world, 11)
    assert played(cup)[0] == [["Hal", "Ivy"], ["Gus", "Jo"], ["Flo", "Kit"]]
    assert played(cup)[1] == [["Dee", "Eve"]]
    mails = {mail.recipient: mail for mail in league_mail(world)}
    assert "Round 1: you meet Kit" in mails[address("Flo")].words
    assert len(mails[address("Ada")].pictures) == 1
    assert "Round 1: Ada has a bye." in mails[address("Ada")].text

    cup.decide(cup.matches("Hal")[0])
    world.skip()
    assert subjects(world) == {
        "ada": "Quarter-final: you meet Hal",
        "hal": "Quarter-final: you meet Ada",
        "ivy": "You are out of the cup",
    }
    assert cup.summary["champions"] == []
    cup.play_out()
    assert list(map(len, played(cup))) == [3, 4, 2, 1]
    assert played(cup)[2:] == [[["Ada", "Dee"], ["Ben", "Cy"]], [["Ada", "Ben"]]]
    assert (cup.summary["format"], cup.summary["champions"]) == ("cup", ["Ada"])
    finals = [mail for mail in league_mail(world) if mail.kind == "final-table"]
    assert sum("The title goes to Ada" in mail.words for mail in finals) == 10
    profile = world.open(cup.url).soup.select_one("a[href*='/players/']")
    assert (profile.text, "Titles Winter Cup" in world.open(profile["href"]).text) == ("Ada", True)
    world.skip(days=30)
    assert (cup.summary["season"], cup.summary["status"]) == (1, "over")


def test_twenty_three_at_tables_of_four(world):
    cup = cup_of(world, 23, "rival-kings", seats_per_match=4)
    cup.play_out()
    sizes = [sorted(map(len, tables)) for tables in played(cup)]
    assert sizes == [[3, 4, 4, 4, 4, 4], [4, 4, 4], [3, 3], [4]]
    assert (set(played(cup)[-1][0]), cup.summary["champions"]) == (set(CAST[:4]), ["Ada"])


def test_a_level_match_is_replayed_once_in_reverse_and_then_the_higher_seed_wins(world):
    cup = cup_of(world, 2)
    for _match in range(2):
        cup.rule(cup.matches()[0], "Set the", winner="nobody")
    world.skip()
    assert (played(cup), cup.summary["champions"]) == ([[["Ada", "Ben"], ["Ben", "Ada"]]], ["Ada"])


def test_it_goes_on_when_both_are_gone_and_takes_nobody_once_it_has_begun(world):
    cup = cup_of(world, 4)
    for name in ("Ada", "Dee"):
        cup.own_page(name).press("Yes, leave")
    assert "no other cup follows" in cup.own_page("Ada").text
    cup.play_out()
    assert cup.summary["champions"] == ["Ben"]


@on_both_databases
def test_a_result_can_be_ruled_on_until_the_match_that_it_feeds_has_a_move(world):
    cup = cup_of(world, 3, "rival-kings")
    (first,) = cup.matches()
    cup.decide(first)
    world.skip()
    (needless,) = cup.matches("Ada", "Ben")
    page = cup.rule(first, "Set the", winner="Cy")
    assert "A ruling has made this match needless" in needless.page("Ben").text
    assert "Through: Cy. The organiser has set this result." in world.open(cup.url).text
    assert cup.summary["rounds"][0]["matches"][1]["ruling"]["reason"] == "Agreed"
    final = Match(world, cup.summary["rounds"][1]["matches"][0]["id"])
    assert sorted(final.awaited) == ["Ada", "Cy"]
    final.move("Cy")
    refused = page.press("Undo", reason="Too late")
    assert "someone has already moved in a match that follows" in refused.error
    assert not refused.soup.select("button[name=act]")


def test_a_ruling_cannot_take_a_title_that_was_won_by_a_resignation(world):
    cup = cup_of(world, 3)
    (first,) = cup.matches()
    cup.decide(first)
    world.skip()
    stale = world.signed_in("Org").open(cup.ruling_url(first))
    cup.play_out()
    assert "or has lost that" in stale.press("Set the", reason="No", place1=2, place2=1).error
    assert cup.summary["champions"] == ["Ada"]


def test_long_names_are_told_apart_on_the_page_and_in_the_picture(world):
    cup = cup_of(world, 11)
    for name, last in (("Ada", "Oberhuber"), ("Ben", "Oberhuber"), ("Cy", "Schmidt")):
        world.change_player(name, name=f"Maximiliane {last}")
    shown = {label.text for label in world.open(cup.url).soup.select(".pairing > *")}
    assert {name.partition(" ")[2] for name in shown if name.startswith("Max")} == {
        "Oberhuber (1)",
        "Oberhuber (2)",
        "Schmidt",
    }
    with cup.read() as league:
        scene, _words = league.format.picture(league.top_division(league.seasons[0]), None)
    drawn = {shape.text for shape in scene.shapes if hasattr(shape, "text")}
    assert {"(1)", "(2)", "Schmidt", "has a bye"} <= drawn


def test_the_bracket_marks_the_readers_match_and_leads_them_to_their_seat(world):
    cup = cup_of(world, 5)
    (match,) = cup.matches("Dee", "Eve")
    (own,) = world.signed_in("Dee").open(cup.url).soup.select(".pairing.own")
    assert own["href"] == match.seat_url("Dee")
    by_mail = world.open(f"{cup.url}?player={world.player('Dee').id}")
    assert by_mail.soup.select_one(".pairing.own")["href"].startswith("/watch/")
    assert "Ada has a bye" in by_mail.soup.select_one(".bracket").get_text(" ", strip=True)


def test_a_single_season_promises_no_other(world):
    league = League(world, 4, division=2, seasons=1)
    pages = [league.own_page("Ada"), league.member_page("Ada"), world.open(league.url)]
    words = " ".join([*(page.text for page in pages), *(m.words for m in league_mail(world))])
    for promise in ("sit out", "later season", "take a break", "goes up", "goes down"):
        assert promise not in words.lower()


def test_the_form_asks_for_the_kind_and_says_how_long_it_takes(world):
    form = world.signed_in("Org").open("/leagues/new")
    typed = {"name": "Cup", "format": "cup", "game": "conquest"}
    assert "With 8 players about 8 weeks" in form.press("preview", **typed).text
    assert "has no last day" in form.press("preview", days=30, **typed).error
    roster = "\n".join(map(address, CAST[:3]))
    preview = form.press("preview", roster=roster, clock="2d", **typed)
    assert "Matches for each 1–2" in preview.text
    assert "It takes about 5 weeks Up to 11 if everyone" in preview.text


def test_a_league_of_two_seasons_ends_by_itself(world):
    league = League(world, 2, seasons=2)
    for order in (CAST, CAST[::-1]):
        league.play_out(order)
        world.skip(days=8)
    assert [league.summary[key] for key in ("season", "status", "champions")] == [
        2,
        "over",
        ["Ben"],
    ]


def test_a_place_that_is_out_for_good_takes_no_substitute_and_no_return(world):
    cup = cup_of(world, 4, "rival-kings")
    assert "welcome back" not in cup.own_page("Ada").text
    cup.member_page("Ada").press("Yes, remove", reason="Moved away")
    stale, loser = cup.member_page("Ada"), cup.member_page("Cy")
    cup.decide(cup.matches("Ben")[0])
    world.skip()
    cup.matches()[0].move("Ben")
    assert "too late" in stale.press("Yes, put them", reason="Back").error
    assert "no matches left" in loser.press("Ask the sub", address=address("S"), reason="Ill").error
    assert "substitute" not in cup.member_page("Cy").text
    assert "Ada (gone)" in world.open(cup.url).text
    league_mail(world)
    world.skip(days=7)
    assert {name for name, subject in subjects(world).items() if "week" in subject} == {
        "ben",
        "dee",
    }


def test_a_substitute_is_not_named_in_a_round_that_another_played(world):
    cup = cup_of(world, 4)
    cup.decide(cup.matches("Ada")[0])
    world.skip()
    cup.member_page("Ada").press(
        "Ask the substitute", address=f"Zoe <{address('Zoe')}>", reason="Ill"
    )
    cup.own_page("Zoe").press("Yes, I’ll play")
    assert played(cup)[0] == [["Ada", "Dee"], ["Ben", "Cy"]]
    page = world.open(cup.url)
    assert "Semi-final: Ada and Dee. Through: Ada." in page.text
    assert "Final: Zoe so far." in page.text
    drawn = [label.get_text() for label in page.soup.select(".pairing > *")]
    assert (drawn.count("Ada"), drawn.count("Zoe")) == (1, 1)


def test_whoever_gets_another_opponent_by_a_ruling_is_told_why(world):
    cup = cup_of(world, 3)
    (first,) = cup.matches()
    cup.decide(first)
    world.skip()
    league_mail(world)
    cup.rule(first, "Set the", "Wrong button", winner="Cy")
    told = {m.recipient: m for m in league_mail(world) if m.kind == "progress"}
    assert told[address("Ada")].subject.startswith("Final: you meet Cy")
    assert [name for name in CAST[:3] if "Wrong button" in told[address(name)].words] == CAST[:3]


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_cup_is_called_a_cup_on_every_page_and_mail(make_world, language):
    world, seen = make_world(language=language), []
    form = world.signed_in("Org").open("/leagues/new?format=cup")
    absent = ("division", "up_and_down", "double", "at_once", "last_day", "days", "seasons")
    assert not any(form.soup.find(attrs={"name": name}) for name in absent)
    preview = form.press(
        "preview", name="Winter", roster="\n".join(map(address, CAST[:6])), plays=[]
    )
    cup = League.stored(world, preview.press("Create").url.split("/")[-2])
    seen += [form, preview, world.open(cup.organise().link("/join/"))]

    def look():
        mails = world.send()
        seen.extend([*mails, world.open(cup.url), world.signed_in("Ada").open("/")])
        seen.extend(cup.organise(path) for path in ("", "/members", "/divisions"))
        seen.extend(
            page(name) for name in ("Ada", "Dee", "Flo") for page in (cup.own_page, cup.member_page)
        )

    look()
    for name in CAST[:5]:
        cup.own_page(name).press("Yes, I’ll play")
    cup.organise().press("Yes, start")
    look()
    first = cup.matches("Dee")[0]
    seen += [first.page("Dee"), cup.rule(first, "Set the", winner="Eve")]
    cup.member_page("Cy").press("Ask the sub", address=address("Sam"), reason="Ill")
    cup.member_page("Eve").press("Yes, remove", reason="Rude")
    world.skip(days=7)
    look()
    cup.play_out()
    look()
    seen.append(world.signed_in("Ada").open("/").follow("My ratings"))
    for one in seen:
        for link in (
            one.soup.select(".tabs button, a[href$='/leagues/new']") if hasattr(one, "soup") else ()
        ):
            link.decompose()
        words = one.soup.get_text(" ") if hasattr(one, "soup") else one.subject + one.words
        found = re.findall(
            r"(?i).{0,30}(?:(?<!/)league|season|division|liga|saison|staffel).{0,30}", words
        )
        assert found == []
