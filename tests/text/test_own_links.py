"""No link or token of ours is in text that goes to another person."""

import re
from urllib.parse import quote

import pytest
from sqlmodel import select, update

from pbem.db.tables import ChatMessage
from pbem.leagues.rosters.people import examine_roster
from pbem.mail.incoming.receiving import receive
from pbem.text.own_links import without_own_links
from tests.released.lived_in import upgraded_world
from tests.support.conversations import answer_to, invited
from tests.support.league import League
from tests.support.world import BASE_URL, address

LINK = "https://play.example.org/m/1-1-0-5-0-9.knight.M13-do6pibrqiitpjuzdybg3jz2m"
SPELLINGS = [
    LINK,
    LINK.upper(),
    f"<{LINK}>,",
    LINK.rpartition("/")[2],
    f"https://filter.example.net/?url={quote(LINK, safe='')}&data=05",
    "https://filter.example.net/url?u=" + LINK.replace("-", "-2D").replace("/", "_"),
    *(f"{LINK[:at]}{gap}{LINK[at:]}" for at in (27, 40, 55, 70) for gap in (" ", "\n", "\n> > ")),
    LINK.replace("-", "%2D"),
    LINK.replace("-", "\u2011"),
    LINK.replace("-", "-\u200b"),
    "play+1-1-0-80-umod7u\nzpq43vsyso@example.org",
    LINK.replace("do6", "do\u200b6"),
    "play+1-1-0-80-umod7uzpq43vsyso@example.org",
    "<b3eed07e5f64c3da2216ab7e5c93d959@example.org>",
    "https://play.example.org/watch/crth9sfhb879akxfh5x6bnvc",
]


def links_in(mail):
    return re.findall(rf"{BASE_URL}\S+", mail.text)


def secrets_in(text):
    return re.findall(r"-[a-z2-7]{16}|/(?:watch|join)/\w", text)


@pytest.mark.parametrize("link", SPELLINGS)
def test_a_link_goes_in_every_spelling_and_the_words_around_it_stay(link):
    assert without_own_links(f"Look: {link}\nSee you") == "Look: …\nSee you"


def test_no_break_in_a_mailed_link_lets_its_secret_through(world):
    world.start("Ada", "Ben")
    for link in filter(secrets_in, links_in(world.mail("Ada"))):
        for at in range(1, len(link)):
            clean = without_own_links(f"Is it {link[:at]}\n> {link[at:]} or not?")
            assert secrets_in(re.sub(r"[\s>]", "", clean)) == [], at
            assert link[-8:] not in clean
            assert re.fullmatch("Is it .* or not[?]", clean, re.DOTALL)


def test_an_upgrade_takes_every_spelling_out_of_stored_talk(make_world, database_url, tmp_path):
    def say_them_all(connection):
        said = " and ".join(SPELLINGS)
        connection.execute(update(ChatMessage).values(text=f"Look: {said}\nSee you"))

    world = upgraded_world(make_world, database_url, tmp_path / "data", say_them_all)
    with world.site.db.reading() as session:
        stored = set(session.exec(select(ChatMessage.text)))
    assert stored == {f"Look: {' and '.join('…' * len(SPELLINGS))}\nSee you"}


@pytest.mark.parametrize(
    "text",
    [
        "It was 1-2-2027. Then a well-known thing happened, 1-0-1 in all.",
        "Zur Schach-Vereinsmeisterschaft am 1-2-2027",
        "See https://videos.example.net/watch?v=abcdefghijklmnopqrstuvwx and tell me",
        "https://verein.example/2021-03-15-jahreshauptversammlung.pdf",
        "https://verein.example/11-03-2027-vereinsmeisterschaft",
        "https://verein.example/1-2-2027-mitgliederversammlung und danach spielen wir",
        "Runde 1-2-3-Mitgliederversammlung",
        "I lead 1-0-1 - what a wonderful way to begin the new season",
        "https://meet.example/join/TuesdayClubBoardGames",
        "https://x.example/how_to_join_tuesdayclubboardgames",
        f"The rules are at {BASE_URL}/rules/baron",
    ],
)
def test_other_text_stays(text):
    assert without_own_links(text) == text


def test_a_reply_that_is_passed_on_carries_none_of_the_links_listed_below_it(world):
    invited(world)
    invitation = world.mail("Ben", "invitation")
    listed = "".join(f"[{n}] {link}\n" for n, link in enumerate(links_in(invitation), 1))
    reply = invitation.reply("Gladly, but who else comes?") + f"\nLinks:\n------\n{listed}".encode()
    assert secrets_in(listed)
    receive(world.site, reply)
    passed_on = world.mail("Ada", "message")
    assert "who else comes?" in passed_on.words
    assert [link for link in links_in(invitation) if link in passed_on.text + passed_on.html] == []


def test_table_talk_carries_no_link_by_form_or_by_reply(world):
    match = world.start("Ada", "Ben")
    mail = world.mail("Ada")
    link = BASE_URL + match.seat_url("Ada")
    page = match.page("Ada").press("Say it", text=f"By form {link} there")
    answer = answer_to(world, mail, f"say: By reply {mail.links('m')[0]}")
    for told in (page.text, answer.words):
        assert "We have left out a link" in told
    assert [row.text for row in world.dump()["chat_message"]] == ["By form … there", "By reply …"]


def test_an_organisers_words_and_a_name_carry_no_link(world):
    league = League(world, 3)
    match = league.matches("Ada", "Ben")[0]
    link = BASE_URL + match.seat_url("Ada")
    refused = league.organise().press("Send", text=f"Good luck {link}")
    assert "Please take out the link" in refused.error
    assert refused.value("text") == f"Good luck {link}"
    league.rule(match, "Set", reason=f"As seen at {link}", winner="Ada")
    world.signed_in("Cy").open("/settings").press("Save", name=f"Cy {link.rpartition('/')[2]}")
    assert "announcement" not in [mail.kind for mail in world.send()]
    assert "As seen at …" in world.mail("Ben", "ruling").words
    assert world.player("Cy").name == "Cy …"


def test_a_division_is_not_named_by_a_link():
    link = "x.org/s/1-1-0-1-0-do6pibrqiitpjuzdybg3jz2m"
    roster = examine_roster(f"Name,Mail,Division\nAda,ada@example.org,North {link}".encode())
    assert roster.people[0].division == "North …"


def test_the_operator_sees_no_link_that_a_mail_server_quotes(make_world, smtp):
    world = make_world(PBEM_OPERATOR=address("Op"))
    smtp.refusals[address("Ben")] = f"554 5.7.1 Blocked {LINK}"
    world.start("Ada", "Ben")
    receive(world.site, world.mail("Ada").bounce(f"550 5.7.1 Spam {LINK}"))
    errors = [row.error for row in world.dump()["notice"] if row.error]
    assert {error.split()[-2] for error in errors} == {"Blocked", "Spam"}
    assert secrets_in(" ".join(errors)) == []
