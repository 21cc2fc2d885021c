"""What comes of replies in ordinary words: questions, wishes, and words for other people."""

import json
from datetime import timedelta
from email.utils import format_datetime

import pytest

from pbem.db.tables import Delivery
from pbem.leagues.founding import NewLeague, create_by_command
from pbem.leagues.terms import SeasonTerms
from pbem.mail.incoming.receiving import receive
from tests.support.commands import pbem
from tests.support.conversations import answer_to, card, invited, read, sealed
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.world import address

SIGNATURE = "\n\nRoute Planner\nExample Freight Ltd | 12 Castle Road"


def test_a_yes_plays_the_suggestion_that_it_answers_and_no_other(world):
    match = world.start("Ada", "Ben")
    mail, (_first, name), (second, other) = (
        world.mail("Ada"),
        *(card(match, "Ada", n) for n in (0, 1)),
    )
    older = answer_to(world, mail, f"Hi Ben,\nI choose the {name}.\nGood luck to you!\nCheers\nAda")
    assert ("Did you mean" in older.words, len(older.pictures)) == (True, 1)
    assert "We didn’t understand all of this: “Good luck to you!”" in older.words
    newer = answer_to(world, mail, f"Rather the {other}")
    assert "no move" in answer_to(world, mail, "yes").words
    assert "no longer open" in answer_to(world, older, "yes").words
    assert sealed(match, "Ada") is None
    receipt = answer_to(world, newer, "Yes, please!\n\nAda")
    assert sealed(match, "Ada") == second
    answer_to(world, receipt, "yes")
    assert world.dump()["chat_message"] == []


def test_a_no_closes_the_question(world):
    match = world.start("Ada", "Ben")
    asked = answer_to(world, world.mail("Ada"), f"{card(match, 'Ada', 0)[1]}?")
    assert "Nothing has changed" in answer_to(world, asked, "No thanks").words
    assert "no longer open" in answer_to(world, asked, "yes").words
    assert sealed(match, "Ada") is None


def test_a_number_picks_one_of_several_and_the_command_reports_only_one(world, monkeypatch):
    match = world.start("Ada", "Ben")
    mail, cards = world.mail("Ada"), sorted(card(match, "Ada", n) for n in (0, 1))
    either = f"The {cards[0][1]} or the {cards[1][1]}"
    asked = answer_to(world, answer_to(world, mail, either), "yes")
    assert (sealed(match, "Ada"), "Reply with the number" in asked.words) == (None, True)
    answer_to(world, asked, "the second one")
    assert sealed(match, "Ada") == cards[1][0]
    for name, value in world.environment.items():
        monkeypatch.setenv(name, value)
    for text, more in ((f"{cards[0][1]}?", {"suggested": [cards[0][0]]}), (either, {}), ("Hm", {})):
        printed = pbem("receive", "--dry-run", stdin=mail.reply(text)).out
        assert json.loads(printed) == {"kind": "reply", "moves": [], **more}


@pytest.mark.parametrize("how", ["time", "a move", "a card", "a newer question", "a no"])
def test_a_question_closes(world, how):
    match = world.start("Ada", "Ben", clock="7d")
    mail = world.mail("Ada")
    asked = answer_to(world, mail, "I give up")
    {
        "time": lambda: world.wait(days=3, minutes=1),
        "a move": match.seal_all,
        "a card": lambda: match.move("Ada"),
        "a newer question": lambda: world.reply(mail, "resign"),
        "a no": lambda: world.reply(asked, "no"),
    }[how]()
    assert "no longer open" in answer_to(world, asked, "yes").words
    assert not match.seat("Ada")["left"]


def test_an_unclear_answer_is_asked_again_and_a_yes_beside_a_move_does_not_resign(world):
    match = world.start("Ada", "Ben")
    asked, (move, name) = answer_to(world, world.mail("Ada"), "I give up"), card(match, "Ada", 0)
    asked = answer_to(world, asked, "yes, whatever")
    assert "You have not resigned yet" in asked.words
    answer_to(world, asked, f"Yes, I'll play the {name}")
    assert (sealed(match, "Ada"), bool(match.seat("Ada")["left"])) == (move, False)


@on_both_databases
def test_an_older_reply_that_arrives_later_changes_no_card(world):
    match = world.start("Ada", "Ben")
    mail, (first, second) = world.mail("Ada"), (card(match, "Ada", n)[0] for n in (0, 1))
    dates = [format_datetime(world.now + timedelta(minutes=n)) for n in (1, 2, 3)]
    world.skip(hours=1)
    world.reply(mail, second, Date=dates[1])
    assert "later choice stands" in answer_to(world, mail, first, Date=dates[0]).words
    assert sealed(match, "Ada") == second
    world.reply(mail, first, Date=dates[2])
    assert sealed(match, "Ada") == first
    match.move("Ada", 1)
    world.reply(mail, f"{first} please", Date=dates[2])
    assert sealed(match, "Ada") == second


@on_both_databases
def test_lines_under_a_different_reply_are_a_signature_and_only_hashes_are_kept(world):
    match = world.start("Ada", "Ben")
    mail, (first, second) = world.mail("Ada"), (card(match, "Ada", n)[0] for n in (0, 1))
    for _again in range(2):
        world.reply(mail, first + SIGNATURE)
    world.reply(world.mail("Ben"), card(match, "Ben", 0)[0] + SIGNATURE)
    assert (sealed(match, "Ada"), sealed(match, "Ben")) == (None, None)
    for move in (second, first):
        assert "Route" not in answer_to(world, mail, move + SIGNATURE).words
        assert sealed(match, "Ada") == move
    assert "Route" not in str(world.dump()["unread_line"])


def test_a_line_above_a_move_or_straight_below_it_is_never_a_signature(world):
    match = world.start("Ada", "Ben")
    for text in (
        "Hi Ben\nWhatever you do, never\n{}",
        "{}\nprovided the odds are above 60%",
        "{}\nonly if Ben has not moved\nAda",
    ):
        for n in (0, 1):
            world.reply(world.mail("Ada", "turn"), text.format(card(match, "Ada", n)[0]))
    assert sealed(match, "Ada") is None


def test_the_same_unclear_yes_twice_does_not_resign(world):
    match = world.start("Ada", "Ben")
    asked = answer_to(world, world.mail("Ada"), "I give up")
    for _again in range(2):
        asked = answer_to(world, asked, "Yes\n\nbut only if it costs me no points")
    assert ("Resign?" in asked.subject, bool(match.seat("Ada")["left"])) == (True, False)


def test_a_yes_above_a_signature_is_asked_back_once(world):
    asked = answer_to(world, invited(world), "yes" + SIGNATURE)
    assert "Is it a yes?" in asked.subject
    assert "You are in!" in answer_to(world, asked, "yes" + SIGNATURE).words


@pytest.mark.parametrize(
    "footer",
    [
        "Mit der GMX Mail App gesendet",
        "Gesendet von Outlook für Android<https://aka.ms/AAb9ysg>",
        "Get Outlook for iOS",
        "Von meinem/meiner Galaxy gesendet",
        "Sent with Proton Mail secure email.",
        "Links:\n------\n[1] http://play.example.org/rules/conquest",
    ],
)
def test_a_mail_apps_footer_is_set_aside(world, footer):
    sent = world.reply(invited(world), f"Ja, gerne\n\n{footer}")
    assert sorted(mail.kind for mail in sent) == ["answer", "turn"]


def test_words_that_only_begin_like_a_footer_are_read(world):
    mail = invited(world)
    for line in ("Sent from my phone by mistake", "Von meinem Urlaub weißt du ja"):
        assert read(world, mail, f"yes\n{line}").left_over == line


def test_an_unclear_answer_goes_to_the_host_and_a_robot_accepts_nothing(world):
    mail = invited(world)
    assert world.reply(mail, "Yes", **{"Auto-Submitted": "auto-replied"}) == []
    answer = answer_to(world, mail, "Count me in! But not before May\n\nben@work.example.org")
    assert answer.link("Yes, I’m in") == answer.link("Not this time") == mail.link("Answer")
    assert "We have left out addresses" in answer.words
    passed = world.mail("Ada", "message")
    assert "not before May" in passed.words
    assert (b"ben@" in passed.message.as_bytes(), "from Benno" in passed.subject) == (False, True)
    world.reply(passed, "May is fine")
    assert "May is fine" in world.mail("Ben", "message").words
    assert "You are in!" in answer_to(world, answer, "Yes, gladly!").words
    assert world.player("Ben").name == "Benno"
    assert "already begun" in answer_to(world, mail, "no").words


def test_a_no_declines(world):
    world.reply(invited(world), "no thanks")
    assert world.mail("Ada").kind == "declined"


def test_nothing_is_said_to_be_passed_on_to_a_host_who_gets_no_mail(world):
    invited(world)
    world.choose_mail("Ada", "none")
    answer = answer_to(world, world.mail("Ben", "invitation"), "When is it?")
    assert "Nothing was passed on" in answer.words


@pytest.mark.parametrize(
    ("text", "state", "is_passed_on"),
    [
        ("Count me in! Never played it though", "active", True),
        ("Sounds fun, I'm in. When does it start?", "active", True),
        ("Hi Org,\nyes please", "active", False),
        ("Yes, if it starts after May", "invited", True),
        ("I'd love to... but I can't", "invited", True),
        ("Sounds good,\nbut not for me", "invited", True),
    ],
)
def test_a_first_sentence_of_yes_joins_a_league_that_has_not_started(
    world, text, state, is_passed_on
):
    terms = NewLeague("Winter", SeasonTerms("conquest"), [])
    league = League.stored(world, create_by_command(world.site, terms, address("Org")))
    league.organise().press("preview", roster=f"Mia <{address('Mia')}>").press("Send the inv")
    sent = world.reply(world.mail("Mia", "league-invitation"), text)
    with league.read() as context:
        assert context.member(world.player("Mia").id).state == state
    assert [text.split("\n")[-1] in one.words for one in sent if one.kind == "message"] == [
        True
    ] * is_passed_on
    if state == "active":
        assert world.open(world.mail("Mia").link("Leave the league")).status == 200


def test_a_substitute_must_say_a_plain_yes_and_a_late_no_leaves_no_league(world):
    league = League(world, 2)
    league.member_page("Ben").press("Ask the sub", address=address("Sub"), reason="Ill")
    mail = world.mail("Sub", "league-invitation")
    assert "Is it a yes?" in answer_to(world, mail, "Sure! From May on").subject
    assert "You are in!" in answer_to(world, mail, "Sure").words
    assert "in the league already" in answer_to(world, mail, "no").words
    assert len(league.matches("Ada", "Sub")) == 1


@on_both_databases
def test_a_yes_after_a_substitutes_no_joins_no_league(world):
    League(world, 2).member_page("Ben").press("Ask the sub", address=address("Sub"), reason="Ill")
    world.reply(mail := world.mail("Sub", "league-invitation"), "no thanks")
    assert "no longer holds" in answer_to(world, mail, "Yes, gladly!").words


def test_a_second_organiser_accepts_by_a_plain_reply(world):
    League(world, 2).organise().press("Ask them", address=address("Two"))
    mail = world.mail("Two")
    assert "Is it a yes?" in answer_to(world, mail, "Yes! What would I do?").subject
    assert "You now organise" in answer_to(world, mail, "Yes, thanks Org").words
    assert "an organiser already" in answer_to(world, mail, "no").words


def test_a_reply_to_a_league_reaches_its_organiser_five_times_a_day(world):
    League(world, 2)
    mail = world.mail("Ada", "season")
    sent = [one for n in range(6) for one in world.reply(mail, f"Ben is away, start at {n}?")]
    assert [one.kind for one in sent if one.recipient == address("Org")] == ["message"] * 5
    assert "was not passed on" in sent[-1].words


def test_a_wish_that_may_answer_an_announcement_reaches_the_organiser(world):
    League(world, 2).organise().press("Send", text="Who comes on Friday?")
    mail = world.mail("Ada", "announcement")
    for text, kinds in {
        "Bitte für Freitag abmelden": ["answer", "message"],
        "I'm away until Monday": ["answer", "message"],
        "unsubscribe": ["answer"],
    }.items():
        assert sorted(one.kind for one in world.reply(mail, text)) == kinds


@pytest.mark.parametrize(
    ("text", "has_happened"),
    [
        ("I'm away until Monday", lambda match: match.world.player("Ada").away_until),
        ("Keine Mails mehr", lambda match: match.world.player("Ada").delivery == Delivery.NONE),
        ("Fewer mails", lambda match: match.world.player("Ada").delivery == Delivery.DIGEST),
        ("I give up", lambda match: match.seat("Ada")["left"]),
    ],
)
def test_a_wish_gets_a_short_offer_to_confirm(world, text, has_happened):
    match = world.start("Ada", "Ben")
    offer = answer_to(world, world.mail("Ada"), text)
    assert (offer.pictures, bool(has_happened(match))) == ([], False)
    answer_to(world, offer, "yes")
    assert has_happened(match)


def test_a_subject_can_unsubscribe_and_deleting_takes_the_page(world):
    world.start("Ada", "Ben")
    mail = world.mail("Ada")
    assert "No more mail?" in answer_to(world, mail, "", Subject="Unsubscribe").subject
    answer = answer_to(world, mail, "delete my account")
    answer_to(world, answer, "yes")
    assert world.signed_in("Ada").open(answer.link("Delete my")).heading == "Delete your account?"


@pytest.mark.parametrize("text", ["Rules", "how does this work?"])
def test_help_comes_for_a_turn_and_for_an_invitation(world, text):
    (answer,) = world.reply(invited(world), text)
    assert answer.link("Read the rules").endswith("/rules/conquest")
    League(world, ["Eve", "Flo"])
    assert answer_to(world, world.mail("Eve", "season"), text).link("Read the rules")
    world.start("Cy", "Dee")
    assert "A whole turn can look like" in answer_to(world, world.mail("Cy"), text).words


def test_we_ask_for_missing_days_and_take_the_answer(world):
    world.start("Ada", "Ben")
    asked = answer_to(world, world.mail("Ada"), "Good luck! I'm on holiday")
    assert "“Good luck!”" in asked.words
    asked = answer_to(world, answer_to(world, asked, "yes"), "for 8 weeks")
    asked = answer_to(world, answer_to(world, asked, "yes"), "Friday")
    assert "Friday, 8 January" in asked.words
    assert answer_to(world, asked, "Yes, until Friday").subject.startswith("Thank you")
    assert world.player("Ada").away_until


def test_a_move_and_a_vacation_take_one_answer_and_a_late_reply_is_told_so(world):
    world.start("Ada", "Ben", game="conquest")
    turn = world.mail("Ada")
    answer = answer_to(world, turn, "France attacks Iberia\nI'm away until Monday")
    assert "Played: “Attack Iberia from France" in answer.words
    assert "Your vacation is booked" in answer_to(world, answer, "yes").words
    assert "the match has moved on" in answer_to(world, turn, "Iberia").words


def test_words_that_only_begin_like_a_plan_are_left_over(world):
    match = world.start("Ada", "Ben")
    answer = answer_to(world, world.mail("Ada"), f"{card(match, 'Ada', 0)[0]}, next week is busy")
    assert (sealed(match, "Ada"), "next week is busy" in answer.words) == (None, True)


@on_both_databases
def test_talk_after_the_result_reaches_the_others_and_a_rematch_is_had_by_reply(world):
    match = world.start("Ada", "Ben")
    match.page("Ada").follow("Resign").press()
    result = world.mail("Ada", "result")
    assert "say:" in answer_to(world, result, "Well played!").words
    world.reply(result, "say: Well played!")
    assert "Well played!" in world.mail("Ben", "talk").words
    world.reply(answer_to(world, result, "Rematch?"), "yes")
    world.reply(world.mail("Ben", "invitation"), "Ja, gerne")
    assert world.mail("Ada").kind == "turn"


@pytest.mark.parametrize(
    "opening",
    [
        "Кому: Ada\nОт: pbem\nТема: ход",
        "On 4 January 2027 pbem wrote",
        "Am 04.01.2027 um 09:00\nschrieb pbem\n<play@example.org>:",
        "On Monday, 4 January 2027, the club at\nexample.org said the\nfollowing at 09:00:",
        "=== Write your move above this line ===",
        "▸ Please move by Tuesday.",
    ],
)
def test_a_quote_without_marks_is_not_read(world, opening):
    match = world.start("Ada", "Ben")
    part = read(world, world.mail("Ada"), f"Later!\n\n{opening}\n\n{card(match, 'Ada', 0)[0]}")
    assert part.lines == ["Later!"]


def test_a_move_inside_the_quote_is_not_played_and_its_writer_is_told(world):
    match = world.start("Ada", "Ben")
    mail = world.mail("Ada")
    receive(world.site, mail.reply(f"> {card(match, 'Ada', 0)[0]}"))
    assert "Please write above or below it" in world.mail("Ada").words
    assert sealed(match, "Ada") is None


@pytest.mark.parametrize(
    "line",
    [
        "No wait, Ben wrote at 10:30 that we pause",
        "No wait, Ben wrote at 18:30:\nI will leave you alone",
        "Scrap that, I'll decide at 18:00 on Friday in 2027...",
        "On second thoughts, as Ben wrote on 3 January, better not",
        "PS for Ben, about 1.2.2027:\nI can't come",
        "________\nOnly if Ben agrees",
    ],
)
def test_a_players_own_words_are_not_taken_for_a_quote(world, line):
    match = world.start("Ada", "Ben")
    part = read(world, world.mail("Ada"), f"{card(match, 'Ada', 0)[0]}\n{line}")
    assert (part.moves, part.lines[1:]) == ((), line.splitlines())
