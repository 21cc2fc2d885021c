"""Replies in ordinary words: suggestions, invitations, wishes, and words for other people."""

import json
from datetime import date

import pytest

from pbem.db.tables import Delivery
from pbem.display.match_names import short_name
from pbem.language import speaking
from pbem.mail.incoming.receiving import receive
from pbem.replies.everyday_words import without_courtesies, yes_or_no
from pbem.replies.typed_days import days_away
from tests.support.commands import pbem
from tests.support.conversations import answer_to, card, invited, sealed
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.world import address


def test_a_yes_plays_the_suggestion_that_it_answers_and_no_other(world):
    match = world.start("Ada", "Ben")
    mail, (first, name), (_second, other) = (
        world.mail("Ada"),
        *(card(match, "Ada", n) for n in (0, 1)),
    )
    asked = answer_to(world, mail, f"Hi Ben,\nI choose the {name}.\nGood luck to you!\nCheers\nAda")
    assert ("Did you mean" in asked.words, len(asked.pictures)) == (True, 1)
    assert "We did nothing with this: “Good luck to you!”" in asked.words
    answer_to(world, mail, other)
    assert "no move" in answer_to(world, mail, "yes").words
    assert "Nothing has changed" in answer_to(world, asked, "No thanks").words
    assert sealed(match, "Ada") is None
    played = answer_to(world, asked, "Yes, please!\n\nAda")
    assert sealed(match, "Ada") == first
    assert "Good luck" not in match.page("Ben").text
    answer_to(world, played, "yes")
    assert "already" in answer_to(world, played, "Yes!").words
    assert match.page("Ben").text.count("Good luck to you!") == 1


def test_a_number_picks_one_of_several_and_the_command_reports_only_one(world, monkeypatch):
    match = world.start("Ada", "Ben")
    mail, cards = world.mail("Ada"), sorted(card(match, "Ada", n) for n in (0, 1))
    either = f"The {cards[0][1]} or the {cards[1][1]}"
    asked = answer_to(world, mail, either)
    asked = answer_to(world, asked, "yes")
    assert (sealed(match, "Ada"), "Reply with the number" in asked.words) == (None, True)
    answer_to(world, asked, "the second one")
    assert sealed(match, "Ada") == cards[1][0]
    for name, value in world.environment.items():
        monkeypatch.setenv(name, value)
    for text, more in ((cards[0][1], {"suggested": [cards[0][0]]}), (either, {}), ("Hm?", {})):
        printed = pbem("receive", "--dry-run", stdin=mail.reply(text)).out
        assert json.loads(printed) == {"kind": "reply", "moves": [], **more}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *((text, True) for text in ("Yes, gladly!", "Ja, ich bin dabei!", "Hi Ben, count me in")),
        *(
            (text, False)
            for text in ("no thanks", "Nein, diesmal nicht.\nLG Ada", "Sorry, I can’t")
        ),
        *((text, None) for text in ("yes, but not before May", "Ja?", "yes and no", "Thanks", "")),
        *((text, None) for text in ("Ja, ab Mai", "I'm not sure", "No problem", "👍")),
        *((text, None) for text in ("I'd love to, maybe next time!", "Gerne ein andermal")),
        ("Yes\nCheers\nAda\nPS: but not before May", None),
        ("Yes!\nAda Miller\nAcme Ltd\n+44 1234 5678", True),
    ],
)
def test_only_a_plain_yes_or_no_counts(text, meant):
    assert yes_or_no(without_courtesies(text.splitlines(), ["Ada"]), ["Ada"]) is meant


def test_an_unclear_answer_goes_to_the_host_and_a_robot_accepts_nothing(world):
    mail = invited(world)
    assert world.reply(mail, "Yes", **{"Auto-Submitted": "auto-replied"}) == []
    answer = answer_to(world, mail, "yes, but not before May\n\nben@work.example.org")
    assert answer.link("Yes, I’m in") == answer.link("Not this time") == mail.link("Answer")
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


def test_a_substitute_says_yes_and_a_late_no_leaves_no_league(world):
    league = League(world, 2)
    league.member_page("Ben").press("Ask the sub", address=address("Sub"), reason="Ill")
    mail = world.mail("Sub", "league-invitation")
    assert "You are in!" in answer_to(world, mail, "Sure").words
    assert "in the league already" in answer_to(world, mail, "no").words
    assert len(league.matches("Ada", "Sub")) == 1


def test_a_reply_to_a_league_reaches_its_organiser_five_times_a_day(world):
    League(world, 2)
    mail = world.mail("Ada", "season")
    sent = [one for n in range(6) for one in world.reply(mail, f"Can we start at {n}?")]
    assert [one.kind for one in sent if one.recipient == address("Org")] == ["message"] * 5
    assert "was not passed on" in sent[-1].words


@on_both_databases
def test_a_digest_takes_moves_under_each_short_name(world):
    world.choose_mail("Ada", Delivery.DIGEST)
    matches = [world.start("Ada", other) for other in ("Ben", "Cy")]
    world.skip(days=1)
    digest, moves = world.mail("Ada", "digest"), [card(m, "Ada", 0)[0] for m in matches]
    assert "name before its moves" in answer_to(world, digest, moves[0]).words
    first, second = (short_name(match.id) for match in matches)
    world.reply(digest, f"{second.lower()}\n{moves[1]}\n\n{first}: {moves[0]}")
    assert [sealed(match, "Ada") for match in matches] == moves
    moves = [card(match, "Ada", 1)[0] for match in matches]
    world.reply(digest, f"{first}: {moves[0]}, {second}: {moves[1]}")
    assert [sealed(match, "Ada") for match in matches] == moves
    moves = [card(match, "Ada", 0)[0] for match in matches]
    world.reply(digest, f"{moves[0]} in {first} please\nRival Kings with Cy ({second}): {moves[1]}")
    assert [sealed(match, "Ada") for match in matches] == moves


@pytest.mark.parametrize(
    ("text", "has_happened"),
    [
        ("I'm away until Monday", lambda match: match.world.player("Ada").away_until),
        ("Keine Mails mehr", lambda match: match.world.player("Ada").delivery == Delivery.NONE),
        ("I give up", lambda match: match.seat("Ada")["left"]),
        ("resign", lambda match: match.seat("Ada")["left"]),
    ],
)
def test_a_wish_gets_a_short_offer_to_confirm(world, text, has_happened):
    match = world.start("Ada", "Ben")
    offer = answer_to(world, world.mail("Ada"), text)
    assert (offer.pictures, bool(has_happened(match))) == ([], False)
    answer_to(world, offer, "yes")
    assert has_happened(match)


@pytest.mark.parametrize(
    ("language", "text", "days"),
    [
        ("en", "I'm away until Monday", ("01-04", "01-11")),
        ("en", "On holiday from 3 to 9 March", ("03-03", "03-09")),
        ("en", "I am away till January 12th", ("01-04", "01-12")),
        ("en", "I'll be away for two weeks from Friday", ("01-08", "01-21")),
        ("de", "Bin vom 30.1. bis 2.2. im Urlaub", ("01-30", "02-02")),
        ("de", "Ich bin bis morgen weg", ("01-04", "01-05")),
        ("de", "Ich bin eine Woche verreist", ("01-04", "01-10")),
        ("en", "I'm away for a while", ()),
        ("en", "I'm away from 4 to 8 January", ("01-04", "01-08")),
        ("en", "I'm away 10 to 15 March", ("03-10", "03-15")),
        ("en", "I'm away March 3 to March 9", ("03-03", "03-09")),
        ("en", "I'm away Friday to Sunday", ("01-08", "01-10")),
        ("de", "Ich bin ab Freitag für 3 Tage weg", ("01-08", "01-10")),
        ("de", "Ich bin bis Montag 10 Uhr weg", ("01-04", "01-11")),
        ("de", "I'm away until Monday", ("01-04", "01-11")),
        ("de", "Ich bin in 2 Wochen im Urlaub", ()),
    ],
)
def test_the_days_of_an_absence(language, text, days):
    with speaking(language):
        found = days_away(text, date(2027, 1, 4))
    assert tuple(f"{day:%m-%d}" for day in found or ()) == days


def test_nobody_resigns_by_an_ok_or_after_a_no(world):
    match = world.start("Ada", "Ben")
    offer = answer_to(world, world.mail("Ada"), "I give up")
    for text in ("Ok thanks", "No", "Yes"):
        answer_to(world, offer, text)
    assert not match.seat("Ada")["left"]


def test_we_ask_for_missing_days_and_take_the_answer(world):
    world.start("Ada", "Ben")
    asked = answer_to(world, world.mail("Ada"), "Good luck! I'm on holiday")
    assert "“Good luck!”" in asked.words
    assert "Friday, 8 January" in answer_to(world, asked, "Friday").words


def test_a_move_that_is_taken_back_waits_and_no_card_or_address_is_offered_as_talk(world):
    match = world.start("Ada", "Ben")
    mail, (move, _name), (_move, other) = (
        world.mail("Ada"),
        *(card(match, "Ada", n) for n in (0, 1)),
    )
    asked = answer_to(world, mail, f"{move}\nSorry, I meant the {other}")
    assert ("Did you mean" in asked.words, sealed(match, "Ada")) == (True, None)
    played = answer_to(world, mail, f"{move}\nThe {other} comes after that\nada@work.example.org")
    assert "We did nothing with this" in played.words
    answer_to(world, played, "yes")
    assert (sealed(match, "Ada"), world.dump()["chat_message"]) == (move, [])


def test_someone_elses_holiday_is_a_matter_for_the_organiser(world):
    League(world, 2)
    world.reply(world.mail("Ada", "season"), "Ben is on holiday next week, can we postpone?")
    assert "can we postpone?" in world.mail("Org", "message").words


def test_words_that_only_begin_like_a_plan_are_not_lost(world):
    match = world.start("Ada", "Ben")
    move, _name = card(match, "Ada", 0)
    answer = answer_to(world, world.mail("Ada"), f"{move}, next week is busy")
    assert (sealed(match, "Ada"), "next week is busy" in answer.words) == (move, True)


@on_both_databases
def test_talk_after_the_result_reaches_the_others_and_a_rematch_is_had_by_reply(world):
    match = world.start("Ada", "Ben")
    match.page("Ada").follow("Resign").press()
    result = world.mail("Ada", "result")
    offer = answer_to(world, result, "Well played!")
    assert ("Shall we pass it on?" in offer.subject, offer.pictures) == (True, [])
    world.reply(offer, "yes")
    assert "Well played!" in world.mail("Ben", "talk").words
    world.reply(answer_to(world, result, "Rematch?"), "yes")
    world.reply(world.mail("Ben", "invitation"), "Ja, gerne")
    assert world.mail("Ada").kind == "turn"


@pytest.mark.parametrize(
    "opening",
    [
        "Кому: Ada\nОт: pbem\nТема: ход",
        "От: pbem\nКому: Ada",
        "On 4 January 2027 pbem wrote",
        "pbem wrote",
        "Am 04.01.2027 um 09:00\nschrieb pbem\n<play@example.org>:",
        "On Monday, 4 January 2027, the club at\nexample.org said the\nfollowing at 09:00:",
    ],
)
def test_a_quote_without_our_mark_is_not_played(world, opening):
    match = world.start("Ada", "Ben")
    raw = world.mail("Ada").reply(f"Later!\n\n{opening}\n\n{card(match, 'Ada', 0)[0]}")
    reading = receive(world.site, raw, dry_run=True)
    assert (reading.parsed.moves, reading.parsed.guesses, reading.reply.lines) == (
        [],
        [],
        ["Later!"],
    )


def test_nothing_is_said_to_be_passed_on_to_a_host_who_gets_no_mail(world):
    invited(world)
    world.choose_mail("Ada", "none")
    answer = answer_to(world, world.mail("Ben", "invitation"), "When is it?")
    assert "Nothing was passed on" in answer.words
