"""Erasing leaves nothing of a person, and their download holds what it erases."""

import quopri
import re

import pytest
from sqlmodel import select

from pbem.db.tables import MailboxMessage
from pbem.mail.incoming.receiving import receive
from pbem.worker import recover_after_restart
from tests.support.commands import pbem
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.packages import NIM
from tests.support.world import address

pytestmark = pytest.mark.usefixtures("without_pictures")
# Each name, address and text of this person holds these letters, and nothing else does.
TRACE = re.compile(r"(?i)\w*zyxqqz\w*")


def move_to(world, browser, name):
    browser.open("/settings").press("Save", address=address(name))
    return browser.open(world.mail(name, "new-address").links("address")[0]).press()


def live_a_full_life(world, packages):
    """Returns Zyxqqza's browser. Some of what they wrote has not been mailed yet."""
    ben = world.signed_in("Ben")
    ben.open("/matches/new").press("Invite", friends=f"Zyxqqztyped <{address('Zyxqqza')}>")
    world.reply(world.mail("Zyxqqza", "invitation"), "Is it hard, zyxqqzquestion?")
    world.reply(world.mail("Ben", "message"), "Not at all.")
    own = world.sign_in("Zyxqqza")
    world.open(world.mail("Zyxqqza", "invitation").link("Answer")).press("Yes", name="Zyxqqza")
    own.open("/settings/keys").press("Make", label="zyxqqzkey")
    own.open("/away").press("Book", first="2027-03-01", days=2)

    match = world.start("Zyxqqza", "Ben")
    match.page("Zyxqqza").press("Say it", text="zyxqqztalk")
    match.page("Zyxqqza").press("Keep these notes", notes="zyxqqznotes")
    match.page("Ben").press("Give Zyxqqza a day")
    match.page("Ben").press("Mute")
    world.reply(world.mail("Zyxqqza", "turn"), "zyxqqzgibberish\n\nzyxqqzsignature\nzyxqqzstreet")

    League(world, ["Zyxqqza", "Ben"], name="Other Club")
    world.reply(world.mail("Zyxqqza", "season"), "A word for the organiser: zyxqqzplea")
    league = League(world, 4)
    league.organise().press("Ask them", address=address("Zyxqqza"))
    world.open(world.mail("Zyxqqza").link("Answer")).press("Yes")
    league.decide(decided := league.matches()[0])
    world.skip()
    own.open(league.ruling_url(decided)).press("played anew", reason="zyxqqzruling")
    own.open(league.member_page("Dee").url).press("Yes, remove", reason="zyxqqzremoval")
    substitute = {"substitute": address("Sub"), "reason": "zyxqqzoffer"}
    own.open(f"{league.url}/organise").press("Ask the sub", **substitute)
    world.send()

    packages.install("nim_game", NIM)
    nim = world.start("Zyxqqza", "bot", game="nim")
    turn = world.mail("Zyxqqza", "turn")
    packages.remove("nim_game")
    recover_after_restart(world.site)
    world.reply(turn, "take 1, zyxqqzkept")
    assert nim.deadline("Zyxqqza") is None

    ben.open("/matches/new").press("Invite", friends=f"Zyxqqzguest <{address('Zyxqqznew')}>")
    receive(world.site, world.mail("Zyxqqznew").reply("Which day, zyxqqzasking?"))
    move_to(world, own, "Zyxqqznew")
    invitation = world.mail("Zyxqqznew", "invitation")
    world.smtp.refusals[address("Zyxqqznew")] = f"550 5.7.1 <{address('Zyxqqznew')}>: Blocked"
    world.start("Zyxqqznew", "Cy")
    world.send()
    world.wait(days=1)
    receive(world.site, world.mail("Ben", "message").bounce("554 Spam from Zyxqqza"))
    world.smtp.stop()
    own.open(f"{league.url}/organise").press("Send", text="zyxqqzannouncement")
    receive(world.site, invitation.reply("One more thing: zyxqqzwaiting"))
    return own


def traces(thing):
    return {trace.lower() for trace in TRACE.findall(str(thing))}


@on_both_databases
def test_nothing_is_left_in_the_database_or_in_later_mail(make_world, packages):
    world = make_world(PBEM_OPERATOR=address("Op"))
    own = live_a_full_life(world, packages)
    stored = traces(world.dump())
    words = "question key talk notes gibberish plea ruling removal offer kept announcement waiting"
    assert stored >= {f"zyxqqz{word}" for word in (*words.split(), "a", "new", "typed", "guest")}
    assert traces(own.open("/settings/data").response.text) == stored

    own.open("/settings/delete").press()
    assert {table: traces(rows) for table, rows in world.dump().items() if traces(rows)} == {}
    world.smtp.accept_all()
    world.smtp.start()
    packages.install("nim_game", NIM)
    recover_after_restart(world.site)
    later = [mail for _day in range(4) for mail in world.wait(days=1)]
    assert {mail.kind for mail in later} >= {"result", "organiser", "turn"}
    assert [mail for mail in later if traces((mail.recipient, mail.subject, mail.html))] == []
    assert traces(world.dump()) == set()


def test_the_built_in_mailbox_keeps_no_mail_that_names_them(make_world, monkeypatch):
    world = make_world(PBEM_SMTP_URL="")
    world.start("Zyxqqza", "Ben")
    world.start("Cy", "Dee")
    world.send()
    monkeypatch.setattr("pbem.cli.players.command_site", lambda: world.site)
    pbem("player", "erase", address("Zyxqqza"), "--yes")
    with world.site.db.reading() as session:
        kept = session.exec(select(MailboxMessage)).all()
    assert [mail.recipient for mail in kept] == [address("Cy"), address("Dee")]
    assert not any(b"Zyxqqza" in quopri.decodestring(mail.raw) for mail in kept)


def test_an_answer_to_someone_who_is_gone_is_not_called_passed_on(world):
    world.signed_in("Ben").open("/matches/new").press("Invite", friends=address("Ada"))
    world.reply(world.mail("Ada"), "How long does it take?")
    question = world.mail("Ben", "message")
    world.sign_in("Ada").open("/settings/delete").press()
    world.send()
    receive(world.site, question.bounce("554 No mail from Ada"))
    assert world.wait(hours=1) == []
    (answer,) = world.reply(question, "About a month.")
    assert "Nothing was passed on, as whoever wrote to you has deleted" in answer.words


@on_both_databases
def test_invitations_to_a_new_address_join_the_account(world):
    ada, ben = world.signed_in("Ada"), world.signed_in("Ben")
    ben.open("/matches/new").press("Invite", friends=address("New"), game="baron")
    both = ben.open("/matches/new").press("Invite", friends=f"{address('New')}, {address('Ada')}")
    form = ben.open("/leagues/new").press("preview", name="Club", roster=address("New"))
    form.press("Create").press("Ask them", address=address("New"))
    world.send()
    move_to(world, ada, "New")
    sent = [mail for mail in world.send() if mail.recipient == address("New")]
    kinds = ["invitation", "invitation", "league-invitation", "league-news"]
    assert sorted(mail.kind for mail in sent) == kinds
    for mail in sent:
        assert "Ben" in mail.words
        assert world.open(mail.link("Answer")).press("Yes").status == 200
    assert "Baron with Ben" in ada.open("/").text
    assert "Club" in ada.open("/").text
    assert "Former player" in ben.open(both.url).text
    assert str(world.dump()["player"]).count(address("New")) == 2  # The address, and its key.


def test_a_guest_whose_address_an_earlier_release_gave_away_is_erased_too(world):
    world.signed_in("Ben").open("/matches/new").press("Invite", friends=address("Zyxqqza"))
    world.change_player("Zyxqqza", address_key="given-up:2")
    world.signed_in("Zyxqqza").open("/settings/delete").press()
    assert traces(world.dump()) == set()
