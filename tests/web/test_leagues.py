import csv
import io

import pytest

from tests.support.databases import on_both_databases
from tests.support.league import CAST, League
from tests.support.world import address

pytestmark = pytest.mark.usefixtures("without_pictures")


def upload(text):
    return io.BytesIO(text.encode("cp1252")), "members.csv"


@on_both_databases
def test_from_a_spreadsheet_to_the_first_season(world):
    form = world.sign_in("Org").open("/").follow("Start a league")
    rows = "".join(f"{name};{address(name)}\r\n" for name in CAST[:7])
    bad = form.press("preview", name="Club", file=upload(f"Name;Mail\r\n{rows}Zed;zed@"))
    assert "Zed Row 9:" in bad.text
    assert bad.value("name") == "Club"

    preview = form.press("preview", name="Club", game="conquest", file=upload(rows))
    assert "Players 8 Divisions 2 divisions with 4 players Matches for each 3" in preview.text
    assert "Likely end 30 January 2027" in preview.text
    assert world.send() == []
    page = preview.press("Create")
    invitations = world.send()
    for mail in invitations[:3]:
        world.open(mail.link("Answer")).press("Yes")
    world.open(invitations[3].link("Never get")).press()

    world.skip(days=7, hours=15)
    league = page.follow("public page")
    assert {a.get_text() for a in league.soup.select(".standings a")} == {"Org", "Ada", "Ben", "Cy"}
    assert "You play in Division 1" in world.mail("Ada", "season").words
    assert "should end around" in page.browser.open(page.url).text


def test_an_upload_beyond_the_limit_is_refused(world):
    form = world.sign_in("Org").open("/leagues/new")
    for size in (5.5, 7):
        assert (
            "larger than 5 MB" in form.press("preview", file=upload("x" * int(size * 2**20))).text
        )


@on_both_databases
def test_the_public_pages(world):
    league = League(world, 6, division=3, up_and_down=1)
    league.decide(league.matches("Ada", "Ben")[0])
    world.skip()
    page = world.open(league.url)
    assert "Cy is ahead of Ben by lot" in page.text or "Ben is ahead of Cy by lot" in page.text
    assert (page.text.count("going up"), page.text.count("going down")) == (0, 1)
    assert "example.org" not in page.response.text
    assert world.open(page.soup.select_one(".boards img")["src"]).response.mimetype == "image/png"
    assert "Place 1 of 2" in page.follow("Ada").text
    ratings = world.signed_in("Ben").open(page.link("Ratings"))
    assert [a.get_text() for a in ratings.soup.select("td a")] == ["Ada", "Ben"]
    assert world.signed_in("Ada").open("/players/8").status == 404


def test_a_name_stays_text_in_a_spreadsheet(world):
    names = {"Ada": "=1+1", "Ben": "007", "Cy": 'Zoë;=1, "Z"', "Dee": "May 4"}
    for person, name in names.items():
        world.sign_in(person).open("/settings").press("Save", name=name)
    content = world.open(League(world, 4).url).follow("spreadsheet").response.data
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert {row["Player"] for row in rows} == {"'=1+1", "'007", 'Zoë;\'=1, "Z"', "'May 4"}


def test_the_organiser_mails_all_sees_who_is_unreachable_changes_the_game_and_closes(world, smtp):
    organiser, league = world.sign_in("Org"), League(world, 3)
    smtp.refusals[address("Cy")] = "550 5.1.1 No such user"
    page = organiser.open(f"{league.url}/organise").press("Send", text="Good luck,\nall of you")
    assert "Good luck, * all of you" in world.mail("Ben", "announcement").words
    assert "Our mail does not reach Cy" in organiser.open(page.url).text
    terms = {"csrf": page.value("csrf"), "act": "terms", "game": "baron", "table": 3}
    assert "Conquest is for 2" in organiser.post(page.url, {**terms, "game": "conquest"}).error
    organiser.post(page.url, terms)
    league.play_out()
    world.skip(days=7)
    assert [match.summary["game"] for match in league.matches()] == ["baron"] * 3
    page.press("Yes, close")
    league.play_out()
    world.skip(days=30)
    assert (league.summary["season"], league.summary["status"]) == (2, "over")


@on_both_databases
def test_a_roster_sets_uneven_divisions_and_sets_up_only_those_who_are_new(world):
    world.signed_in("Ada")
    leagues = ["Oberliga"] * 3 + ["Landesliga"] * 4 + ["Kreisliga"] * 8
    rows = [f"{n};{address(n)};{own};Deutsch;Wien" for n, own in zip(CAST, leagues, strict=False)]
    roster = "\n".join(["Name;E-Mail;Liga;Sprache;Zeitzone", *rows])
    form = world.signed_in("Org").open("/leagues/new")
    preview = form.press("preview", name="Club", game="conquest", roster=roster, plays=[])
    assert "Landesliga: 4 people Dee" in preview.text
    page = preview.press("Create")
    league = League.stored(world, page.url.split("/")[-2])
    for name in CAST[:2] + CAST[3:15]:
        league.own_page(name).press("Yes, I’ll play", zone=world.player(name).zone)
    league.organise().press("Yes, start")
    assert [(one["name"], len(one["standings"])) for one in league.summary["divisions"]] == [
        ("Oberliga", 2),
        ("Landesliga", 4),
        ("Kreisliga", 8),
    ]
    settings = [(world.player(name).language, world.player(name).zone) for name in ("Ada", "Ben")]
    assert settings == [("en", "UTC"), ("de", "Europe/Vienna")]


@pytest.mark.parametrize("plays", [True, False])
def test_bad_rows_are_mended_or_left_out_by_name(world, plays):
    rows = [("Ada", ""), ("Ben", "Ben"), ("Cy", "Ben"), ("Org", "Org")]
    roster = "\n".join(f"{name};{box and address(box)}" for name, box in rows)
    form = world.signed_in("Org").open("/leagues/new")
    unseen = form.press("preview", act="create", name="Club", roster=roster, plays=["on"] * plays)
    assert "Row 1: There is no email address. Row 3: ben@example.org is already" in unseen.text
    assert world.dump()["league"] == []
    couple = unseen.soup.select(".bad-rows input")[1]["name"]
    assert "it has no @" in unseen.press("Create", **{couple: "cy"}).error
    page = unseen.press("Create", **{couple: address("Cy")})
    assert "2 invitations are on their way. Left out: Ada." in page.text
    assert f"Everyone on the list ({2 + plays})" in page.text
