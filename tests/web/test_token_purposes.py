"""A token that was made for one purpose opens nothing of another."""

from datetime import timedelta
from email.message import EmailMessage

from sqlmodel import select

from pbem.accounts.api_tokens import make_token
from pbem.accounts.links import request_new_address
from pbem.db.tables import Member, Notice
from pbem.db.tokens import Purpose, _nonces
from pbem.mail.incoming.receiving import receive
from pbem.players.contacts import Contact, enrol
from tests.support.league import League
from tests.support.world import START, address

NOT_OURS = "This link is incomplete, or it is not one of ours."


class Tokens:
    """What Ada's token of each purpose says. A purpose that is missing here fails the test."""

    def __init__(self, world):
        (match,) = (league := League(world, 2, "rival-kings")).matches()
        world.signed_in("Org").open(f"{league.url}/organise").press(
            "Ask them", address=address("Ada")
        )
        world.open(world.mail("Ada", "league-news").link("Answer")).press("Yes")
        self.match_id, move = match.id, match.page("Ada").moves[0]
        with match.read() as context:
            seat = context.seat(context.names.index("Ada") + 1)
        with world.site.db.writing() as session:
            self.ada, self.signer = (
                enrol(session, Contact(address("Ada"), "Ada")),
                world.site.signer,
            )
            key = make_token(world.site, session, self.ada, "A program")
            request_new_address(world.site, session, self.ada, address("new"))
        with world.site.db.reading() as session:
            notice = session.exec(select(Notice).where(Notice.kind == "new-address")).one()
            member = session.exec(select(Member).where(Member.player_id == self.ada.id)).one()
        world.send()
        with world.site.db.reading() as session:
            own = select(Notice).where(Notice.player_id == self.ada.id, Notice.kind == "season")
            self.mailed = session.exec(own).one()
        once = notice.id, int((START + timedelta(minutes=30)).timestamp())
        self.site = world.site
        self.claims = {
            Purpose.MOVE: ((seat.id, seat.generation, match.step), move),
            Purpose.SEAT: ((seat.id, seat.generation), ""),
            Purpose.INVITATION: ((seat.id, seat.generation), ""),
            Purpose.SIGN_IN: (once, ""),
            Purpose.NEW_ADDRESS: (once, ""),
            Purpose.MEMBER: ((member.id,), ""),
            Purpose.ORGANISER: ((), league.id),
            Purpose.ENROL: ((member.id,), ""),
            Purpose.TABLE: ((), match.id),
            Purpose.READER: ((), ""),
            Purpose.ANSWER: ((self.mailed.id,), ""),
            Purpose.UNSUBSCRIBE: ((), "all"),
            Purpose.AWAY: ((), ""),
            Purpose.API: ((int(key.split("-")[3]),), ""),
            Purpose.REPLY: ((seat.id, seat.generation, match.step), ""),
        }

    def right(self, purpose, signed_for=None):
        numbers, text = self.claims[purpose]
        with self.site.db.reading() as session:
            nonces = _nonces(session, purpose, numbers)
        return self.signer.sign(signed_for or purpose, self.ada, *numbers, text=text, nonces=nonces)

    def wrong(self, purpose):
        """They say just what the right one says, so nothing but their purpose can stop them."""
        return {other: self.right(purpose, other) for other in Purpose if other != purpose}


def check_links(world, tokens):
    """Every route with a token in its path. Returns the purposes that it has met."""
    browser, met = world.browser(), set()
    hidden = browser.open("/sign-in").soup.select("form input[type=hidden]")
    form = {field["name"]: field["value"] for field in hidden}
    for rule in world.app.url_map.iter_rules():
        if "token" not in rule.arguments:
            continue
        purpose = Purpose(rule.rule.split("/")[1])
        met.add(purpose)
        for other, token in tokens.wrong(purpose).items():
            url = rule.rule.replace("<token>", token)
            page = browser.post(url, form) if "POST" in rule.methods else browser.open(url)
            assert (page.status, NOT_OURS in page.response.text) == (404, True), (rule, other)
    for purpose in sorted(met):
        assert browser.open(f"/{purpose}/{tokens.right(purpose)}").status == 200, purpose
    assert browser.open("/settings").heading == "Sign in"
    return met


def check_api(world, tokens):
    def status(method, path, token):
        headers = {"Authorization": f"Bearer {token}"}
        return world.browser().client.open(path, method=method, headers=headers).status_code

    for rule in world.app.url_map.iter_rules():
        if rule.rule.startswith("/api/") and not rule.rule.endswith("openapi.json"):
            method = "POST" if "POST" in rule.methods else "GET"
            path = rule.rule.replace("<match_id>", tokens.match_id)
            for other, token in tokens.wrong(Purpose.API).items():
                assert status(method, path, token) == 401, (rule, other)
    assert status("GET", "/api/v1/turns", tokens.right(Purpose.API)) == 200
    return {Purpose.API}


def check_reply_address(world, tokens):
    def origin(token):
        message = EmailMessage()
        message["From"], message["To"] = address("Ada"), f"play+{token}@example.org"
        message.set_content("help")
        return receive(world.site, message.as_bytes()).origin

    both = {Purpose.REPLY, Purpose.ANSWER}
    for purpose in sorted(both):
        for other, token in tokens.wrong(purpose).items():
            # Signed for the other of the two, its numbers name a mail that is not there.
            found = origin(token)
            assert found is None or (other in both and found.is_gone), other
    assert origin(tokens.right(Purpose.REPLY)).player_id == tokens.ada.id
    assert origin(tokens.right(Purpose.ANSWER)).notice_id == tokens.mailed.id
    return both


def check_reader(world, tokens):
    def is_let_in(token):
        return "/sign-in" not in world.open(f"/ratings/baron?reader={token}").url

    assert not any(map(is_let_in, tokens.wrong(Purpose.READER).values()))
    assert is_let_in(tokens.right(Purpose.READER))
    return {Purpose.READER}


def test_every_way_in_refuses_the_tokens_of_every_other_purpose(world):
    tokens = Tokens(world)
    checked = [
        check(world, tokens)
        for check in (check_links, check_api, check_reply_address, check_reader)
    ]
    assert set().union(*checked) == set(Purpose)


def test_the_mailed_links_to_sign_in_and_to_change_address_cannot_be_swapped(world):
    world.sign_in("Ada").open("/settings").press("Save", address=address("new"))
    browser = world.browser()
    browser.open("/sign-in").press(address=address("Ada"))
    links = [world.mail("new").links("address")[0], world.mail("Ada").links("in")[0]]
    swapped = [links[0].replace("/address/", "/in/"), links[1].replace("/in/", "/address/")]
    for link, wrong in zip(links, swapped, strict=True):
        confirmation = browser.open(link)
        assert confirmation.status == 200
        form = {field["name"]: field["value"] for field in confirmation.soup.select("input[name]")}
        assert (browser.open(wrong).status, browser.post(wrong, form).status) == (404, 404)
    assert browser.open("/settings").heading == "Sign in"
