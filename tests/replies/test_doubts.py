"""Replies that are nearly a move or a yes. Nothing happens that their writer did not mean."""

import pytest

from pbem.db.tables import Delivery
from pbem.display.match_names import short_name
from pbem.mail.incoming.receiving import receive
from tests.support.conversations import answer_to, card, invited, sealed
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.world import address

ATTACK = "attack france iberia"


@pytest.fixture
def turn(world):
    world.start("Ada", "Ben", game="conquest")
    return world.mail("Ada")


def read(world, mail, text):
    return receive(world.site, mail.reply(text), dry_run=True)


def played(world, mail, text):
    return list(map(str, read(world, mail, text).parsed.moves))


def test_a_move_next_to_a_denial_a_question_or_a_story_is_only_suggested(world, turn):
    for text in (
        "I don't want to\n{}",
        "Hi Ben, should I do this?\n{}",
        "Last time I tried\n{}\nand lost everything",
        "{}\nActually, no.",
        "{}\nOops, I mean Italy",
        "{}\nonly if the odds are over 50%",
        "{}\nIs Iberia well defended?",
        "Either\n{}\nor\nattack france italy",
        "{}\nAda\nActually no",
        "Ich will auf keinen Fall\n{}",
        "{}\nNein, lieber nicht",
    ):
        parsed = read(world, turn, text.format(ATTACK)).parsed
        assert (parsed.moves, len(parsed.guesses)) == ([], 1), text


def test_a_move_next_to_other_words_is_played(world, turn):
    for text in (
        "Sorry I was late\n{}",
        "{}\nHow are the kids?",
        "{}\nNo hurry!",
        "{}\nAda\nIf you got this by mistake, delete it.",
        "{}\nI'm away until Monday",
    ):
        assert played(world, turn, text.format(ATTACK)) == [ATTACK], text


def test_only_a_choice_picks_one_of_several(world, turn):
    asked = answer_to(world, turn, "attack Italy")
    for text in ("both", "Yes, both", "Beide", "One second please", "+1", "the one", "2, not 1"):
        assert played(world, asked, text) == [], text
    second = played(world, asked, "2")
    assert played(world, asked, "the second one") == played(world, asked, "2\nGood luck") == second
    assert [] != played(world, asked, "number one") != second


def test_a_yes_may_come_with_friendly_words_and_no_others(world, turn):
    asked = answer_to(world, turn, "France attacks Iberia")
    for text in ("Yes\nGood luck!", "Yes, good luck!", "Yes, France attacks Iberia"):
        assert played(world, asked, text) == [ATTACK], text
    for text in ("Yes\nAda\nActually no", "Yes\nstop", "Yes, but Italy", "Yes, not today"):
        assert played(world, asked, text) == [], text
    again = answer_to(world, asked, "Hm, let me see")
    assert played(world, again, "yes") == [ATTACK]


def test_an_idiom_with_say_is_not_passed_on(make_world):
    world = make_world(language="de")
    world.start("Ada", "Ben", game="conquest")
    for text, messages in {
        "Sag mal, soll ich Iberien angreifen?": [],
        "Sag Ben nicht, dass ich China angreifen will": [],
        "Say, should I attack Iberia?": [],
        "sag Viel Glück!": ["Viel Glück!"],
        "sag: Nicht schlecht": ["Nicht schlecht"],
    }.items():
        assert read(world, world.mail("Ada"), text).parsed.chat_messages == messages


def test_the_answer_names_the_words_that_were_not_used(world, turn):
    for text, unused in {
        "France attacks Iberia, then stop and all to Korea": "then stop and all to Korea",
        "France attacks Iberia. What happens if I lose?": "What happens if I lose?",
        "I attack Iberia from France, how are you?": "how are you?",
    }.items():
        parsed = read(world, turn, text).parsed
        assert (str(parsed.guesses[0][0]), parsed.unused) == (ATTACK, [unused])
    assert read(world, turn, "Next week is busy").parsed.unused == ["Next week is busy"]


def test_a_vacation_is_offered_after_the_move_and_a_late_reply_is_told_so(world, turn):
    asked = answer_to(world, turn, "France attacks Iberia\nI'm away until Monday")
    assert "We would book a vacation" in answer_to(world, asked, "yes").words
    assert "the match has moved on" in answer_to(world, turn, "France attacks Iberia").words
    for text in ("Sorry, I was on holiday", "Sorry, ich war im Urlaub"):
        assert read(world, turn, text).reply.wish is None


def test_a_digest_plays_no_move_in_the_wrong_match(world):
    world.choose_mail("Ada", Delivery.DIGEST)
    matches = [world.start("Ada", other) for other in ("Ben", "Cy")]
    world.skip(days=1)
    digest, (first, second) = world.mail("Ada", "digest"), (short_name(m.id) for m in matches)
    own, other = card(matches[0], "Ada", 1)[0], card(matches[1], "Ada", 0)[0]
    assert other == card(matches[0], "Ada", 0)[0]
    for heading in ("Against Cy:", f"{second}0"):
        assert played(world, digest, f"{first}\n{heading}\n{other}") == []
    text = f"{own} in {first}, {other} in {second}\nI'm away until Monday"
    offers = [mail for mail in world.reply(digest, text) if "would book" in mail.words]
    assert ([sealed(match, "Ada") for match in matches], len(offers)) == ([own, other], 1)


def test_what_accepts_an_invitation(world):
    mail = invited(world)
    for text, meant in {
        "Yes, thanks Ada!": True,
        "Hi Ada,\nyes please!\nBenno": True,
        "Yes, rematch!": True,
        "Ok": True,
        "Ich bin leider nicht dabei": False,
        "I'd love to, sorry": None,
        "Danke, passt schon": None,
        "Yes\nCheers\nBen\nFrom May onwards": None,
        "Ja gerne\nLG Ben\nAb Mai!": None,
    }.items():
        assert read(world, mail, text).reply.yes_or_no is meant, text
    receipt = answer_to(world, mail, "yes, but not before May")
    assert read(world, receipt, "Ok thanks").reply.yes_or_no is None


@on_both_databases
def test_a_yes_after_a_substitutes_no_joins_no_league(world):
    League(world, 2).member_page("Ben").press("Ask the sub", address=address("Sub"), reason="Ill")
    world.reply(mail := world.mail("Sub", "league-invitation"), "no thanks")
    assert "no longer holds" in answer_to(world, mail, "Yes, gladly!").words


def test_a_second_organiser_accepts_by_reply(world):
    League(world, 2).organise().press("Ask them", address=address("Two"))
    mail = world.mail("Two")
    assert "You now organise" in answer_to(world, mail, "Yes, thanks Org").words
    assert "an organiser already" in answer_to(world, mail, "no").words


def test_a_wish_that_may_answer_an_announcement_reaches_the_organiser(world):
    League(world, 2).organise().press("Send", text="Who comes on Friday?")
    mail = world.mail("Ada", "announcement")
    for text, kinds in {
        "Bitte für Freitag abmelden": ["answer", "message"],
        "I'm away until Monday": ["answer", "message"],
        "unsubscribe": ["answer"],
    }.items():
        assert sorted(one.kind for one in world.reply(mail, text)) == kinds
