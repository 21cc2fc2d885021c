"""The club's own name and texts, who sees its members, and forgetting people."""

from urllib.parse import unquote

import pytest

from pbem.accounts.closing import forget_strangers
from pbem.db.tables import MailboxMessage
from pbem.db.tokens import Purpose
from pbem.upkeep.pruning import prune
from tests.support.commands import pbem
from tests.support.databases import on_both_databases
from tests.support.league import League, league_mail
from tests.support.world import address


def asks_to_sign_in(page):
    return page.heading == "Sign in"


def test_the_name_and_the_legal_pages_are_on_every_page_and_mail(world):
    assert (world.open("/imprint").status, world.open("/").soup.footer) == (404, None)
    text = "# Über uns\r\nAda\r\n<script>x</script> [a](javascript:x) **Ulm**".encode("utf-16")
    assert pbem("site", "set", "imprint", "-", stdin=text).status == 0
    for key, value in {"name": "Meeple <&>", "privacy": "None", "welcome": "*Hi*"}.items():
        assert pbem("site", "set", key, value).status == 0
    world.set_club(contact="club@example.org")
    world.start("Ada", "Ben")
    page, mail = world.open("/no-such-page"), world.mail("Ada")
    assert (
        page.soup.select_one(".brand").text
        == mail.message["From"].addresses[0].display_name
        == "Meeple <&>"
    )
    assert "\nMeeple <&> · Rival Kings" in mail.text
    for source in (page, mail):
        assert source.link("Contact") == "mailto:club@example.org"
        assert "None" in world.open(source.link("Privacy")).text
    imprint = world.open(mail.link("Imprint")).soup.select_one(".prose")
    assert [tag.name for tag in imprint.find_all()] == ["h2", "p", "br", "strong"]
    assert "Über uns\nAda\n<script>x</script>" in imprint.text
    assert world.open("/").soup.select_one(".prose em").text == "Hi"


@pytest.mark.parametrize(
    ("key", "value", "why"),
    [
        ("visibility", "secret", "public, unlisted or members"),
        ("name", "x" * 61, "more than 60"),
        ("colour", "red", "is not one of"),
        ("privacy", "-", "standard input is empty"),
        ("privacy", "%PDF-1.7", "not plain text"),
    ],
)
def test_a_bad_value_gets_one_line(key, value, why):
    refused = pbem("site", "set", key, value)
    assert (refused.status > 0, refused.err.count("\n"), why in refused.err) == (True, 1, True)


@on_both_databases
def test_the_operators_page_ticks_off_what_is_in_place(make_world):
    world = make_world(PBEM_OPERATOR=address("Op"))
    page = world.sign_in("Op").open("/operator")
    assert "The site’s address to do" in page.text
    assert "Mail out in place Mail in to do" in page.text
    page = page.press("Save", value="Meeple")
    for key in ("imprint", "privacy"):
        page = page.press("Save", key=key, value="Long. " * 5000)
    assert "The site’s name in place Legal pages in place Backups to do" in page.text
    assert ("Going live" in page.text, "Going live" in page.press("Put this").text) == (True, False)

    with world.site.db.writing() as session:
        session.add(MailboxMessage(recipient=address("Op"), subject="", raw=b"", at=world.now))
    assert "Mail out to do" in world.signed_in("Op").open("/operator").text


@pytest.mark.parametrize(
    ("visibility", "closed"),
    [
        ("public", []),
        ("", ["number", "ratings"]),
        ("members", ["number", "ratings", "profile", "league", "table", "match", "board"]),
    ],
)
def test_who_sees_the_pages_with_names(world, visibility, closed):
    world.set_club(visibility=visibility)
    league, member = League(world, 2), world.signed_in("Org")
    shown = member.open(league.url)
    urls = {
        "number": "/players/2",
        "ratings": "/ratings/conquest",
        "profile": shown.link("Ada"),
        "league": league.url,
        "table": shown.link("spreadsheet"),
        "match": shown.soup.select_one(".boards a")["href"],
        "board": shown.soup.select_one(".boards img")["src"],
    }
    assert [what for what, url in urls.items() if "/sign-in" in world.open(url).url] == closed
    assert {member.open(url).status for url in urls.values()} == {200}
    assert member.open("/players/2").url == urls["profile"]
    assert member.open(urls["profile"].replace("/2-", "/3-")).status == 404
    is_hidden = visibility != "public"
    assert ("Disallow: /" in world.open("/robots.txt").response.text) == is_hidden
    assert ("X-Robots-Tag" in world.open("/").response.headers) == is_hidden


def test_a_link_from_ones_own_mail_opens_what_members_see_but_not_the_account(world):
    world.set_club(visibility="members")
    League(world, 2, "rival-kings")
    mail = world.mail("Ada", "turn")
    for link in (mail.link("See the league"), mail.seat_link):
        page = world.open(link).follow("See the league" if "/s/" in link else "Ben")
        assert not asks_to_sign_in(page)
        assert asks_to_sign_in(world.open(page.browser.open(link).url)) == ("/s/" not in link)
        assert asks_to_sign_in(page.browser.open("/settings"))
    world.change_player("Ada", link_generation=1)
    assert asks_to_sign_in(page.browser.open(page.url))
    assert asks_to_sign_in(world.open(mail.link("See the league")))


def test_an_invitation_says_who_will_see_name_and_results(world):
    world.set_club(visibility="public")
    League(world, 2).organise().press("preview", roster=address("Eve")).press("Send the inv")
    mail = next(mail for mail in league_mail(world) if mail.recipient == address("Eve"))
    for text in (mail.words, world.open(mail.link("Answer")).text):
        assert "Anyone on the web can see your name and your results" in text


def test_the_operator_erases_someone_who_asks(world):
    match = world.start("Ada", "Ben")
    assert pbem("player", "erase", address("Ada"), "--yes").status == 0
    assert "ada@" not in str(world.dump()).lower()
    assert match.seat("Former player")["left"]


@on_both_databases
def test_whoever_never_accepted_is_forgotten_but_a_refusal_holds(make_world):
    world = make_world(PBEM_SIGNUP="invitation", PBEM_OPERATOR=address("Ada"))

    def invite(name):
        return world.signed_in("Ada").open("/matches/new").press("Invite", friends=address(name))

    def remembered(days):
        world.wait(days=days)
        prune(world.site)
        forget_strangers(world.site)
        return {name for name in ("Ada", "Ben", "Cy", "Dee") if address(name) in str(world.dump())}

    for name in ("Ben", "Cy", "Dee"):
        invite(name)
    world.open(world.mail("Cy").link("Never get")).press()
    assert len(remembered(31)) == 4
    invite("Dee")
    assert len(remembered(148)) == 4
    assert remembered(2) == {"Ada", "Dee"}
    assert "has asked not to get invitations" in invite("Cy").error
    assert invite("Ben").error is None
    assert world.sign_in("Cy").open("/settings").heading == "Settings"


def test_a_ban_is_not_passed_off_as_the_guests_own_no(make_world):
    world = make_world(PBEM_OPERATOR=address("Op"))
    league, form = League(world, 3), world.signed_in("Org").open("/matches/new")
    lobby = form.press("Invite", friends=address("Ben"))
    world.signed_in("Op").open("/operator").press("ban Ben")
    assert "Ben can’t play" in lobby.browser.open(lobby.url).text
    assert "can’t be invited" in form.press("Invite", friends=address("Ben"), clock="1d").error
    assert "Ben can’t play" in league.organise("/members").text
    assert "Ben no longer plays on this site" in world.mail("Org", "organiser").words


@pytest.mark.parametrize("signup", ["invitation", "open"])
def test_whoever_has_accepted_nothing_is_no_member(make_world, signup):
    world = make_world(PBEM_SIGNUP=signup)
    world.set_club(visibility="members")
    league = League(world, 2)
    ada = world.signed_in("Ada")
    ada.open("/matches/new").press("Invite", friends=address("Zed"))
    world.open(world.mail("Zed").link("Answer")).press("Not this time")
    zed, urls = world.sign_in("Zed"), ["/players/2", "/ratings/conquest", league.url]
    assert {zed.open(url).heading for url in urls} == {"This is only for members"}
    reader = world.site.signer.sign(Purpose.READER, world.player("Zed"))
    assert asks_to_sign_in(world.open(f"{league.url}?reader={reader}"))
    starting = {zed.open(url).status for url in ("/matches/new", "/leagues/new", "/tables")}
    assert starting == {200 if signup == "open" else 403}
    assert ("Start a match" in zed.open("/").text) == (signup == "open")
    if signup == "invitation":
        settings = zed.open("/settings")
        assert not settings.soup.select("[name=tables], [name=listed]")
        _url, data = settings.filled("Save", part="opponents", friends=address("Pal"))
        posts = ("/matches/new", "/leagues/new", "/tables", "/settings")
        assert {zed.post(url, data).status for url in posts} == {403}

    ada.open("/matches/new").press("Invite", friends=address("Zed"))
    world.open(world.mail("Zed", "invitation").link("Answer")).press("Yes")
    assert {zed.open(url).status for url in (*urls, "/matches/new")} == {200}


def test_a_text_keeps_stars_in_words_and_links_to_its_headings(world):
    world.set_club(
        privacy="[Mehr](#2-über-uns)\n\n**Spieler*innen** und Organisator*innen, *alle* Leser*innen"
        "\n\n## 2. Über *uns*\n\n## 2. Über uns"
    )
    prose = world.open("/privacy").soup.select_one(".prose")
    assert "Spieler*innen und Organisator*innen, alle Leser*innen" in prose.get_text()
    assert [tag.text for tag in prose.select("p strong, p em")] == ["Spieler*innen", "alle"]
    assert [tag["id"] for tag in prose.select("h2")] == ["2-über-uns", "2-über-uns-1"]
    assert unquote(prose.a["href"]) == "#2-über-uns"
