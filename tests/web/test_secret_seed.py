"""Whoever has a match's seed knows every die and card, so nothing shows it before the end."""

import pytest

from pbem.accounts.api_tokens import make_token
from pbem.accounts.delivery import choose_delivery
from pbem.db.tables import Delivery
from pbem.gamekit.dice import seed_hash
from pbem.games import all_games
from pbem.players.contacts import Contact, enrol
from tests.support.commands import pbem
from tests.support.league import League
from tests.support.world import address

KINDS = {"turn", "answer", "deadline", "reminder", "timeout", "digest"}
# These take a token or a key of their own kind. Those that tell of the match are opened by link.
BY_OTHER_LINKS = (
    "/o/",
    "/e/",
    "/t/",
    "/m/",
    "/i/",
    "/in/",
    "/address/",
    "/l/",
    "/u/",
    "/away/",
    "/join/",
    "/static/",
)


def let_a_turn_run_out(world, match):
    """With each mail that a late player gets, and then the digest of whoever is next."""
    late = match.awaited[0]
    world.reply(world.mail(late, "turn"), "help")
    match.page("Ben" if late == "Ada" else "Ada").press(f"Give {late} a day")
    world.send()
    for name in ("Ada", "Ben"):
        with world.site.db.writing() as session:
            choose_delivery(
                session, enrol(session, Contact(address(name), name)), Delivery.DIGEST, 9, world.now
            )
    world.wait(hours=25, minutes=-1)
    world.wait(minutes=1)


def every_page(world, league, match):
    """Each route that can be opened, by a player with a key for the API and by the organiser."""
    with world.site.db.writing() as session:
        ada = enrol(session, Contact(address("Ada"), "Ada"))
        key = make_token(world.site, session, ada, "A program")
    with match.read() as context:
        values = {"key": context.row.spectator_key, "name": context.row.game, "player_id": ada.id}
    values |= {
        "match_id": match.id,
        "league_id": league.id,
        "member_id": 1,
        "language": "de",
        "proof": world.signed_in("Ada").open(f"/players/{ada.id}").url.rpartition("-")[2],
        "fixture_id": int(league.ruling_url(match).rpartition("/")[2]),
        "token": match.seat_url("Ada").removeprefix("/s/"),
    }
    world.set_club(imprint="Our club")
    browser, organiser = world.sign_in("Ada"), world.sign_in("Org")
    browser.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"
    pages = {"a member's page": league.own_page("Ada"), "the other seat": match.page("Ben")}
    for kind in ("turn", "digest"):
        mail = next(mail for mail in world.smtp.received if mail.kind == kind)
        pages[f"a move link of a {kind}"] = world.open(mail.links("m")[0])
    for rule in world.app.url_map.iter_rules():
        if "GET" in rule.methods and not rule.rule.startswith(BY_OTHER_LINKS):
            own = {**values, "name": "imprint"} if "imprint" in rule.rule else values
            _host, url = rule.build({name: own[name] for name in rule.arguments})
            pages[rule.rule] = (organiser if "/organise" in url else browser).open(url)
    refused = {where: page.status for where, page in pages.items() if page.status != 200}
    assert refused == {"/s/<token>/record": 422, "/watch/<key>/record": 422}
    assert [where for where, page in pages.items() if "/sign-in" in page.url] == ["/sign-in"]
    shown = {
        where: f"{page.response.headers} {page.response.data}" for where, page in pages.items()
    }
    name = match.awaited[0]
    shown["after a move"] = match.move(name).response.text
    return shown


def every_mail(world):
    return {
        f"{part} of {mail!r} ({number})": text
        for number, mail in enumerate(world.smtp.received)
        for part, text in (
            ("headers", str(mail.message.items())),
            ("text", mail.text),
            ("html", mail.html),
        )
    }


def every_command(league, match):
    commands = ("match", "show", match.id), ("match", "export", match.id)
    outcomes = {c: pbem(*c) for c in (*commands, ("league", "show", league.id))}
    assert {outcome.status for outcome in outcomes.values()} == {0}
    return {" ".join(command[:2]): outcome.out for command, outcome in outcomes.items()}


def showing(secret, shown):
    """Even its beginning counts, as a line may be broken or cut short."""
    return {where for where, text in shown.items() if secret[:16] in text}


@pytest.mark.parametrize("game", all_games())
def test_no_page_mail_or_json_of_a_running_match_has_its_seed(make_world, monkeypatch, game):
    # A picture is drawn from the same scene as a page's board, where its words can be searched.
    for module in ("pbem.mail.letters.match_parts", "pbem.web.matches.spectators"):
        monkeypatch.setattr(f"{module}.to_png", lambda _scene: b"a picture")
    world = make_world(PBEM_OPERATOR=address("Ada"))
    league = League(world, 2, game, clock="1h")
    (match,) = league.matches()
    with match.read() as context:
        seed = context.row.seed
    let_a_turn_run_out(world, match)
    shown = every_page(world, league, match) | every_mail(world) | every_command(league, match)

    assert match.summary["status"] == "running"
    assert {mail.kind for mail in world.smtp.received} >= KINDS
    assert showing(seed, shown) == set()
    # The same search finds the seed's hash now, and the seed when its time has come.
    assert showing(seed_hash(seed), shown) >= {
        "/s/<token>",
        "/watch/<key>",
        "/api/v1/matches/<match_id>",
        "match export",
    }
    league.decide(match)
    assert seed in match.page("Ada").text
