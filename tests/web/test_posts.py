"""What holds for every POST: only the right person can make it, and it acts once."""

import io
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier
from unittest.mock import Mock

import pytest

from pbem.accounts.api_tokens import make_token
from pbem.gamekit.moves import UnreadableMoveError
from pbem.players.contacts import Contact, enrol
from tests.support.databases import on_both_databases
from tests.support.labels import labelled
from tests.support.league import League
from tests.support.posts import POSTS, Needs
from tests.support.world import address

pytestmark = pytest.mark.usefixtures("without_pictures")
EVERY_POST = [
    pytest.param(endpoint, reach, id=f"{endpoint}-{button}".strip("-"))
    for endpoint, buttons in POSTS.items()
    for button, reach in buttons.items()
]
WITHOUT_SMTP = {"PBEM_SMTP_URL": ""}


def test_the_table_has_every_route_that_takes_a_post(make_world):
    rules = make_world(**WITHOUT_SMTP).app.url_map.iter_rules()
    assert {rule.endpoint for rule in rules if "POST" in rule.methods} == {*POSTS, "api.move"}


@on_both_databases
@pytest.mark.parametrize(("endpoint", "reach"), EVERY_POST)
def test_only_the_right_person_can_post_and_it_acts_once(make_world, endpoint, reach):
    settings = {"PBEM_OPERATOR": address("Op"), **(WITHOUT_SMTP if "mailbox" in endpoint else {})}
    world, other_process = make_world(**settings), make_world(seed=2, **settings)
    post = reach(world)
    url, data = post.filled()
    assert world.app.url_map.bind("").match(url.split("example.org")[1], "POST")[0] == endpoint
    if post.asks_first:
        button = labelled(post.page.soup, "button", post.label)
        assert button.find_parent("details", open=False) or post.page.heading.endswith("?")

    for who, attempt in wrong_people(world, post, url, data):
        before = world.dump()
        attempt()
        assert world.dump() == before, who

    other_process.now, before, browser = world.now, world.dump(), post.page.browser
    taps, together = (browser, browser.twin(other_process.app)), Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda tap: (together.wait(), tap.post(url, data))[1], taps)
    after = world.dump()
    assert len(after["form_receipt"]) == len(before["form_receipt"]) + 1
    assert after | {"form_receipt": 0} != before | {"form_receipt": 0} or "sign_out" in endpoint
    third = browser.post(url, data)
    assert world.dump() == after
    assert (first.status, first.error) == (200, None)
    assert not re.search("@|/|-[a-z2-7]{16}", str([row.result for row in after["form_receipt"]]))
    assert landing(first) == landing(second) == landing(third)


def landing(page):
    if page.soup.select("meta[http-equiv=refresh]"):
        page = page.browser.open(page.url)
    return page.status, page.url, page.heading, page.error, page.soup.nav.text, page.soup.code


def wrong_people(world, post, url, data):
    """Yields who tries, and their attempt."""

    def with_own_cookie(browser):
        own = {**data.to_dict(flat=False), "csrf": browser.open("/sign-in").value("csrf")}
        return lambda: browser.post(url, own)

    def rightly(sent=data, to=url):
        return lambda: post.page.browser.twin(world.app).post(to, sent)

    if post.needs is not Needs.LINK:
        yield "another site", rightly({**data.to_dict(flat=False), "csrf": "gueßed"})
        yield "another browser", lambda: world.browser().post(url, data)
    if post.needs in (Needs.SIGN_IN, Needs.ROLE):
        yield "a visitor", with_own_cookie(world.browser())
    if post.needs is Needs.ROLE:
        for name in sorted({"Ben", "Org", "Op"} - {post.actor}):
            yield name, with_own_cookie(world.signed_in(name))
    if post.needs in (Needs.LINK, Needs.ONE_TIME_LINK):
        yield "a forger", rightly(to=url.replace("/1-", "/01-", 1))
    if post.actor:
        for change in ({"banned": True}, {"link_generation": 99}):
            with changed(world, post.actor, change):
                yield change, rightly()


@contextmanager
def changed(world, name, columns):
    before = world.player(name).model_dump(include=columns.keys())
    world.change_player(name, **columns)
    yield
    world.change_player(name, **before)


def test_a_move_by_api_needs_the_seats_own_key_and_acts_once(world):
    match = world.start("Ada", "bot", game="conquest")
    with world.site.db.writing() as session:
        ada, eve = (
            make_token(world.site, session, enrol(session, Contact(address(name))), "")
            for name in ("Ada", "Eve")
        )
    body, before = {"step": match.step, "move": "stop"}, world.dump()

    def post(key):
        url, headers = f"/api/v1/matches/{match.id}/moves", {"Authorization": f"Bearer {key}"}
        return world.app.test_client().post(url, json=body, headers=headers).status_code

    assert [post(key) for key in ("", ada[:-1], eve)] == [401, 401, 403]
    for change in ({"banned": True}, {"link_generation": 99}):
        with changed(world, "Ada", change):
            assert post(ada) == 401
    assert world.dump() == before
    assert (post(ada), post(ada), match.step) == (200, 409, body["step"] + 1)


def test_an_extension_posted_twice_is_one_and_a_form_opened_afresh_is_another(world):
    league, organiser = League(world, 2, clock="1d"), world.signed_in("Org")
    (match,) = league.matches()
    world.send()
    (name,), page = match.awaited, organiser.open(league.ruling_url(match))
    for shown, days in ((page, 4), (page, 4), (organiser.open(page.url), 7)):
        shown.press("Extend", reason="Ill")
        assert (match.deadline(name) - world.now).days == days


@on_both_databases
def test_going_back_to_an_earlier_choice_on_the_same_page_acts_again(world):
    match = world.start("Ada", "Ben")
    page = match.page("Ada")
    first, second = page.moves[:2]
    for card in (first, second, first):
        page.play(card)
        with match.read() as now:
            assert now.turns[1].sealed_move == card


def test_a_new_key_is_gone_after_a_reload(world):
    page = world.signed_in("Ada").open("/settings/keys").press("Make", label="Bot")
    assert (page.response.request.method, bool(page.soup.code)) == ("GET", True)
    assert page.browser.open(page.url).soup.code is None


def test_a_post_without_an_id_acts_each_time(world):
    page = world.signed_in("Ada").open("/settings/keys")
    for _post in range(2):
        page.press("Make", label="Bot", form_id=[])
    assert len(world.dump()["api_token"]) == 2


def test_another_file_on_the_same_page_is_another_act(world):
    page = world.signed_in("Org").open(f"{League(world, 2).url}/organise")
    page = page.press("preview", roster=address("Dee"))
    for end in ("", "", "\n"):
        page.press("Send the", file=(io.BytesIO((address("Dee") + end).encode()), "a.csv"))
    assert [row.kind for row in world.dump()["notice"]].count("league-invitation") == 2


def test_a_sign_in_whose_answer_was_lost_works_for_that_browser_alone(world):
    world.signed_in("Ada")
    world.open("/sign-in").press(address=address("Ada"))
    link = world.mail("Ada").links("in")[0]
    own, other = world.open(link), world.open(link)
    url, data = own.filled()
    own.browser.twin(world.app).post(url, data)
    assert "already been used" in other.press().text
    for browser in (other.browser, world.browser()):
        browser.post(url, data)
        assert browser.open("/settings").heading == "Sign in"
    assert own.browser.twin(world.app).open(link).press().heading == "My matches"
    assert own.press().heading == "My matches"
    assert own.browser.open(link).status == 410


def test_a_repeat_gives_nothing_to_someone_else_or_to_a_voided_link(world):
    ada, eve = world.signed_in("Ada"), world.signed_in("Eve")
    making = ada.open("/settings/keys").filled("Make", label="Bot")
    assert ada.post(*making).soup.code
    assert eve.post(*making).soup.code is None

    leaving = eve.open("/settings").filled("Sign out")
    eve.post(*leaving)
    assert ada.post(*leaving).heading == "My matches"

    world.start("Ada", "Ben")
    moving = world.open(world.mail("Ada").links("m")[0]).filled()
    world.browser().post(*moving)
    ada.open("/settings").press("Switch off")
    assert world.browser().post(*moving).status == 410


def test_forms_work_over_https_without_a_referer_and_days_later(make_world, monkeypatch):
    world = make_world(PBEM_BASE_URL="https://play.example.org")
    with monkeypatch.context() as earlier:
        earlier.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _self: 0)
        page = world.open("/sign-in")
        with page.browser.client.session_transaction(base_url=page.browser.base_url) as cookie:
            kept = dict(cookie)
    with page.browser.client.session_transaction(base_url=page.browser.base_url) as cookie:
        cookie.update(kept)
    assert page.press(address=address("Ada")).heading == "Look in your mail"


def test_after_a_no_the_yes_does_not_slide_under_the_finger(world):
    page = POSTS["joining.choose"]["join"](world).page.press("Not this time")
    (button,) = page.soup.select("button[name=act]")
    assert button.find_parent("details")


def test_a_form_takes_no_json(world):
    url = world.start("Ada", "Ben").seat_url("Ada")
    for body in ({"text": "Hello"}, {"text": 5}, [1]):
        assert world.app.test_client().post(f"{url}/say", json=body).status_code == 422


def test_a_repeated_plan_gets_its_first_answer_though_it_can_no_longer_be_read(world, monkeypatch):
    match = world.start("Ada", "Ben", game="conquest")
    url, form = f"{match.seat_url('Ben')}/plan", {"step": match.step, "plan": "stop"}
    assert "Your plan is saved" in world.browser().post(url, form | {"form_id": "one"}).text
    unreadable = Mock(side_effect=UnreadableMoveError("The card has gone."))
    monkeypatch.setattr("pbem.web.matches.seat_forms.parse_moves", unreadable)
    assert "Your plan is saved" in world.browser().post(url, form | {"form_id": "one"}).text
    assert world.browser().post(url, form | {"form_id": "two"}).error == "The card has gone."
