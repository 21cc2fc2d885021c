import csv
import io

import pytest

from tests.support.databases import on_both_databases
from tests.support.league import CAST, League, league_mail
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
    assert "3 matches of Conquest in Division 1" in world.mail("Ada", "season").words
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
    assert "Our mail does not reach 1 Cy" in organiser.open(page.url).text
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


def previewed(page):
    return [" ".join(line.get_text().split()) for line in page.soup.select(".roster li")]


def field_of(page, label, part):
    found = (
        one
        for one in page.soup.select(f".{part} label")
        if one.get_text().strip().startswith(label)
    )
    return next(found).select_one("input, select")["name"]


@pytest.fixture(params=["new", "existing"])
def roster_form(request, world):
    """The page with a roster's fields, what else it needs, and the label of its button to send."""
    if request.param == "new":
        return world.signed_in("Org").open("/leagues/new"), {"name": "Club"}, "Create"
    league = League(world, ["Yan", "Zed"])
    league_mail(world)
    return league.organise("/members"), {}, "Send the invitations"


def test_what_is_sent_is_what_was_last_previewed(world, roster_form):
    form, more, send = roster_form
    roster = f"Ada;\nBen;{address('Ben')}\nCy;"
    page = form.press("preview", roster=roster, **more)
    assert "Left out: Ada and Cy." in page.text
    # Enter presses a form's first button.
    assert page.soup.select_one(".bad-rows").find_parent("form").button["value"] == "preview"
    ada = field_of(page, "Ada", "bad-rows")
    assert "it has no @" in page.press(send, **{ada: "ada"}).error
    for change in ({"roster": f"{roster}\nDee;{address('Dee')}"}, {ada: address("Ada")}):
        again = page.press(send, **change)
        assert ("Nothing was sent yet" in again.error, world.send()) == (True, [])
    assert "2 invitations are on their way. Left out: Cy." in again.press(send).text
    assert {mail.recipient for mail in world.send()} == {address("Ada"), address("Ben")}


def test_other_terms_need_another_preview(world):
    page = world.signed_in("Org").open("/leagues/new").press("preview", name="Club")
    assert "Nothing was sent yet" in page.press("Create", game="baron").error
    assert world.dump()["league"] == []


@pytest.mark.parametrize(
    ("ann", "bob", "people"),
    [
        (None, None, ["Ann bob@example.org"]),
        ("ann@example.org", None, ["Ann ann@example.org", "Bob bob@example.org"]),
        ("", None, ["Bob bob@example.org"]),
        (None, "b@example.org", ["Ann bob@example.org", "Bob b@example.org"]),
        ("ann@example.org", "bob@example.org", ["Ann ann@example.org", "Bob bob@example.org"]),
    ],
)
def test_a_shared_address_is_mended_on_either_of_its_rows(world, ann, bob, people):
    form = world.signed_in("Org").open("/leagues/new")
    page = form.press("preview", name="Club", roster="Ann;bob@example.org\nBob;bob@example.org")
    typed = {
        field_of(page, n, "bad-rows"): v for n, v in (("Ann", ann), ("Bob", bob)) if v is not None
    }
    page = page.press("preview", **typed)
    assert previewed(page) == previewed(page.press("preview")) == people


def test_the_preview_shows_which_column_is_which_and_lets_that_be_changed(world, roster_form):
    form, more, send = roster_form
    rows = "Email,Wer,Name,Privat\nada@example.org,Ada Lee,Red team,lee@example.org"
    page = form.press("preview", roster=rows, **more)
    assert [one["value"] for one in page.soup.select(".columns [selected]")] == [
        "address",
        "",
        "name",
        "",
    ]
    choices = {"Wer": "name", "Name": "", "Privat": "address"}
    page = page.press("preview", **{field_of(page, k, "columns"): v for k, v in choices.items()})
    assert previewed(page) == ["Ada Lee lee@example.org"]
    back = page.press("preview", **{field_of(page, "Email", "columns"): "address"})
    assert previewed(back) == ["Ada Lee ada@example.org"]
    other = page.press("preview", roster="Name,Email\nBen,ben@example.org")
    assert previewed(other) == ["Ben ben@example.org"]
    page.press(send)
    assert (world.dump()["member"][-1 - bool(more)].typed_name, world.send()[0].recipient) == (
        "Ada Lee",
        "lee@example.org",
    )


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "mac-roman"])
def test_the_other_readings_of_a_file_are_offered_without_a_second_upload(
    world, roster_form, encoding
):
    form, more, send = roster_form
    file = io.BytesIO("Name;Mail\r\nÖhler;o@example.org\r\n".encode(encoding)), "members.csv"
    page = form.press("preview", file=file, **more)
    offered = {one.b.get_text(): one.input["value"] for one in page.soup.select(".readings label")}
    for name, reading in (*offered.items(), ("Öhler", offered["Öhler"])):
        page = page.press("preview", encoding=reading)
        assert previewed(page) == [f"{name} o@example.org"]
    page.press(send)
    assert "Öhler" in [member.typed_name for member in world.dump()["member"]]


def test_a_row_that_is_typed_below_a_file_does_not_hide_its_readings(world):
    file = io.BytesIO("Name;Mail\r\nZoë Müller;z@example.org\r\n".encode("mac-roman")), "list.csv"
    page = world.signed_in("Org").open("/leagues/new").press("preview", name="Club", file=file)
    typed = page.value("roster") + "Łukasz;l@example.org"
    page = page.press("preview", encoding="mac-roman", roster=typed)
    assert previewed(page) == ["Zoë Müller z@example.org", "Łukasz l@example.org"]
    assert page.soup.select_one(".readings [checked]")["value"] == "mac-roman"


@pytest.mark.parametrize(("first", "second"), [("Müller", "Möller"), ("Иван", "Пётр")])
def test_a_mend_never_moves_to_another_person(world, first, second):
    form, rest = world.signed_in("Org").open("/leagues/new"), f"{second};\nAda;a@example.org"
    page = form.press("preview", name="Club", roster=f"Name;Mail\n{first};\n{rest}")
    page = page.press("preview", **{field_of(page, first, "bad-rows"): "first@example.org"})
    assert previewed(page.press("preview", roster=f"Name;Mail\n{rest}")) == ["Ada a@example.org"]


def test_a_mistake_in_the_terms_loses_nothing_of_the_roster(world):
    form = world.signed_in("Org").open("/leagues/new")
    page = form.press("preview", name="", file=upload("Name;Mail\nÖhler;o@example.org\nZoë;"))
    assert (bool(page.error), bool(page.soup.select(".readings"))) == (True, True)
    mend = {field_of(page, "Zo", "bad-rows"): "z@example.org"}
    page = page.press("preview", encoding="cp850", **mend)
    page = page.press("preview", encoding="cp1252").press("preview", name="Club")
    assert previewed(page) == ["Öhler o@example.org", "Zoë z@example.org"]


@pytest.mark.parametrize("between", [", ", "; ", "\n"])
@pytest.mark.parametrize("bad", ["ben@example", "ada@example.org"])
def test_one_person_of_a_mail_programs_line_is_mended_alone(world, between, bad):
    line = between.join(["Ada Lee <ada@example.org>", f"Ben Roe <{bad}>", "Cy <cy@example.org>"])
    page = world.signed_in("Org").open("/leagues/new").press("preview", name="Club", roster=line)
    assert "Left out: Ben Roe." in page.text
    page = page.press("preview", **{field_of(page, "Ben Roe", "bad-rows"): "b@example.org"})
    assert previewed(page) == [
        "Ada Lee ada@example.org",
        "Ben Roe b@example.org",
        "Cy cy@example.org",
    ]
