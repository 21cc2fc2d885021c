"""Today's code shows and does with a lived-in site what the release that made it did."""

import re
from datetime import timedelta

import pytest
import sqlalchemy as sa
from werkzeug.datastructures import MultiDict

from pbem.leagues.context import edit_league
from pbem.leagues.fixtures import advance
from pbem.mail.incoming.receiving import receive
from tests.released.lived_in import RELEASED, as_sent, restored_world, upgraded_world
from tests.support.commands import pbem
from tests.support.databases import on_both_databases
from tests.support.league import League, check_that_ratings_follow_from_results
from tests.support.world import Match

pytestmark = on_both_databases
LEAGUES = RELEASED["named_leagues"]


@pytest.fixture
def restored(make_world, database_url, tmp_path):
    return restored_world(make_world, database_url, tmp_path / "data")


@pytest.fixture
def upgraded(make_world, database_url, tmp_path):
    return upgraded_world(make_world, database_url, tmp_path / "data")


@pytest.fixture
def cookies_are_fresh(monkeypatch):
    """They were signed by the real clock, and last a year."""
    signed_at = RELEASED["cookie"]["signed_at"]
    monkeypatch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _self: signed_at)


def browser_with(world, cookie):
    browser = world.browser()
    if cookie:
        browser.client.set_cookie("pbem", cookie, domain="play.example.org")
    return browser


def outline(page):
    heading = re.sub(r"\w+ invites you to a league of .*", "Will you join?", page.heading)
    return {"status": page.status, "heading": heading, "error": page.error}


def token_in(link):
    return link.rpartition("/")[2]


def lasting_lines(mail):
    """A mail's lines, but for those that have been worded anew since."""
    text = re.sub(r"\w+,? \d+\.? \w+, 00:00( Uhr)? \(.+?\)", "\n", mail["text"])  # Now midnight.
    text = re.sub(r", (\d\d:\d\d Uhr) \(.+?\)", r", \1\n", text)
    text = re.sub(r", (\d\d:\d\d) \(.+?\)", r" at \1\n", text)
    text = re.sub(r".*: (?=\d{4} \d{4}\b)", "", text)  # A sign-in code now stands alone.
    lines = re.sub(r"(?<=: )-(?=\d)", "−", text).replace("▸ ", "").splitlines()
    if mail["kind"] == "answer":  # It has become shorter, and its notes are what was stored.
        return [line for line in lines if line.startswith(("We would", "Wir würden", "* We did"))]
    anew = "^===|SHA-256|geheime|The secret|Saison aussetzen|Ligaleitung|take over|has closed"
    anew += "|Tabellen bleiben|keine mehr|by lot|Losentscheid|^The terms$|^So wird gespielt$"
    anew += r"|^\* (You play (in|1 match) |Staffel 1: Hier|Du spielst 1 Partie)"
    anew += r"|^\* [SB][12], | against \d|More moves|» Attack|\.attack\.|pick=from|^You lost"
    if mail["kind"] in ("turn", "reminder", "digest", "reveal"):
        del lines[0]  # Its preview.
    if re.search("Cup|Ladder", mail["subject"]):  # It spoke of leagues, seasons and points.
        anew += r"|league|season|late,|Frist|Liga|Saison|begun|geht los|leave|austreten|^\d\. "
    return [line for line in lines if not re.search(anew, line)]


def one_tap_away(world, mail):
    """The page that a mail links to for its terms, or for the reasons for its table's order."""
    urls = [url for url in mail.text_links if "terms=1" in url] or mail.links("leagues")
    return "".join(world.open(url).text for url in urls)


def test_its_matches_and_leagues_are_restored_whole(restored, monkeypatch):
    for match_id, summary in RELEASED["summaries"].items():
        assert Match(restored, match_id).summary == summary
    for match_id, record in RELEASED["records"].items():
        assert Match(restored, match_id).record == record
    reader = restored.signed_in("Ada")
    for league_id, shown in RELEASED["leagues"].items():
        league = League.stored(restored, league_id)
        assert league.summary == shown["summary"]
        assert reader.open(f"{league.url}/standings.csv").response.text == shown["standings"]
    for shown in RELEASED["pages"]:
        text = reader.open(shown["url"]).text
        assert [words for words in shown["words"] if words not in text] == []
    for name, value in restored.environment.items():
        monkeypatch.setenv(name, value)
    assert pbem("check").status == 0


def check_that_waiting_moves_are_played(world):
    for played in RELEASED["played_on"]:
        for post in played["posts"]:
            assert not world.browser().post(post["url"], post["data"]).error
        log = Match(world, played["match"]).record["log"]
        assert log[played["from"] :] == played["log"]


def test_its_sealed_move_and_its_plans_are_played(restored):
    check_that_waiting_moves_are_played(restored)


def as_the_first_release_wrote(connection):
    """A site that began with the first release still had such rows under this one."""
    for name, column, key in (
        ("seat", "plan", "labels"),
        ("member", "offer", "was_listed"),
        ("ruling", "details", "own_places"),
    ):
        rows = sa.table(name, sa.column("id"), sa.column(column, sa.JSON))
        having = [row for row in connection.execute(rows.select()) if key in (row[1] or {})]
        assert having
        for row_id, stored in having:
            del stored[key]
            if name == "seat" and stored["moves"][0].startswith("attack"):
                stored["meanings"] = [""]  # Conquest gave its moves no meanings yet.
            connection.execute(rows.update().where(rows.c.id == row_id).values({column: stored}))


def test_plans_requests_and_rulings_from_the_first_release_work(make_world, database_url, tmp_path):
    world = upgraded_world(make_world, database_url, tmp_path / "data", as_the_first_release_wrote)
    check_that_waiting_moves_are_played(world)
    club, changes = (League.stored(world, LEAGUES[name]) for name in ("club", "changes"))
    assert "undid the result that was set" in world.signed_in("Ada").open(club.url).text
    assert changes.own_page("Sub5").press("Not this time").status == 200
    assert "Sub5 said no" in [mail.subject.removesuffix(": Changes") for mail in world.send()]


def test_the_links_that_it_let_players_show_each_other_are_gone(upgraded):
    talk, message = RELEASED["leaks"]["talk"], RELEASED["leaks"]["message"]
    page = upgraded.open(talk["readers_page"])
    assert "Nia: Look at this: …" in page.text
    assert token_in(talk["link"]) not in page.markup
    for leak, kind, words in (
        (talk, "talk", "Look at this: …"),
        (message, "message", "not before May. Is this the link? * …"),
    ):
        mail = upgraded.mail(leak["reader"], kind)
        assert words in mail.words
        assert token_in(leak["link"]) not in mail.html + "".join(mail.text.split())


def test_its_links_keys_and_cookie_work(restored, cookies_are_fresh):
    for link in RELEASED["links"]:
        page = restored.open(link["url"])
        assert outline(page) == link["opened"], link["what"]
        if link["press"] is not None:
            pressed = page.press(link["press"], **link["typed"])
            assert outline(pressed) == link["pressed"], link["what"]
    for key, status in (("api_key", 200), ("revoked_api_key", 401)):
        bearer = {"Authorization": f"Bearer {RELEASED[key]}"}
        assert restored.browser().client.get("/api/v1/turns", headers=bearer).status_code == status
    left_open = RELEASED["cookie"]
    browser = browser_with(restored, left_open["value"])
    assert browser.post(left_open["url"], MultiDict(left_open["data"])).value("name") == "Adele"


def test_a_form_that_it_has_acted_on_does_not_act_again(upgraded, cookies_are_fresh):
    before = upgraded.dump()
    for form in RELEASED["forms"]:
        page = browser_with(upgraded, form["cookie"]).post(form["url"], MultiDict(form["data"]))
        assert (page.status, page.heading) == (200, "You have sent that form already"), form["what"]
    assert upgraded.dump() == before


def test_its_queued_mail_is_sent_and_replies_to_its_mail_are_acted_on(upgraded):
    sent = upgraded.send()
    upgraded.now += timedelta(hours=12)
    sent += upgraded.send()
    queued = RELEASED["queued"]
    assert [(m.recipient, m.kind) for m in sent] == [(m["to"], m["kind"]) for m in queued]
    for mail, expected in zip(sent, queued, strict=True):
        if not expected["leaks_a_link"]:
            text = as_sent(mail)["text"] + one_tap_away(upgraded, mail)
            missing = [one for one in lasting_lines(expected) if one.lstrip("* ") not in text]
            assert missing == []

    for reply in RELEASED["replies"]:
        receive(upgraded.site, reply["raw"].encode())
        sent, what = upgraded.send(), reply["what"]
        mailed = [
            pair for pair in reply["mailed"] if pair[1] != "deadline"
        ]  # The answer is enough.
        assert sorted([mail.recipient, mail.kind] for mail in sent) == mailed, what
        answers = [mail for mail in sent if "In-Reply-To" in mail.message]
        assert len(answers) == len(reply["answers"]), what
        assert not any("didn’t understand" in mail.words for mail in answers), what
        for match_id, summary in reply["changed"].items():
            assert Match(upgraded, match_id).summary == summary, what
    for name, trouble in RELEASED["mail_trouble"].items():
        assert upgraded.player(name).mail_trouble == trouble


def test_its_ratings_are_worked_out_again_as_today(upgraded):
    check_that_ratings_follow_from_results(upgraded)


def test_nothing_changes_and_nobody_is_mailed_when_its_divisions_are_swept(upgraded):
    upgraded.send()
    notices = len(upgraded.dump()["notice"])
    for league_id, shown in RELEASED["leagues"].items():
        with edit_league(upgraded.site, league_id) as league:
            for division in (one for season in league.seasons for one in league.divisions(season)):
                advance(division)
        assert League.stored(upgraded, league_id).summary == shown["summary"]
    assert len(upgraded.dump()["notice"]) == notices
