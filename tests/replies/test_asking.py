"""A reply that asks about one of a game's terms."""

import pytest

from pbem.games import all_games
from pbem.language import speaking
from pbem.replies.asking import read_questions
from pbem.replies.words import words_of
from tests.support.conversations import answer_to, invited, invited_to_a_league

BARONY = "A barony is a baron’s meadow"


@pytest.mark.parametrize(
    ("language", "key", "text", "terms", "is_whole"),
    [
        ("en", "baron", "What's a barony?", ["barony"], True),
        ("en", "baron", "what are baronies", ["barony"], True),
        ("en", "baron", "Barony?", ["barony"], True),
        ("en", "baron", "What does “small barony” mean?", ["small barony"], True),
        ("en", "baron", "How do fights work? And what is honor?", ["fight", "honour"], True),
        ("en", "baron", "When do I end up in the dungeon?", ["dungeon"], False),
        ("en", "baron", "Tell me about baronies", ["barony"], True),
        ("en", "baron", "I don't know what a barony is", ["barony"], True),
        ("de", "baron", "Wie gründe ich eine Baronie?", ["Baronie"], False),
        ("en", "conquest", "I attack when I am ready", [], False),
        ("en", "baron", "how do i found a barony", ["barony"], False),
        ("en", "baron", "knight N13?", [], False),
        ("en", "baron", "What a fight!", [], False),
        ("en", "baron", "knight", [], False),
        ("en", "conquest", "attack Peru?", [], False),
        ("en", "conquest", "Can you explain the odds please", ["odds"], True),
        ("en", "rival-kings", "Who's the dummy?", ["dummy"], True),
        ("de", "baron", "Was ist denn eine Baronie?", ["Baronie"], True),
        ("de", "rival-kings", "Was bedeutet perfektes Paar", ["perfektes Paar"], True),
        ("de", "conquest", "Wie funktioniert ein Angriff?", ["Angriff"], True),
    ],
)
def test_what_counts_as_asking(language, key, text, terms, is_whole):
    glossary, words = all_games()[key].glossary, words_of([text])
    with speaking(language):
        meanings, used = read_questions(words, glossary)
        names = {read_questions(words_of([f"{t.name}?"]), [t])[0][0]: t.name for t in glossary}
    assert ([names[meaning] for meaning in meanings], used == {*words}) == (terms, is_whole)


def test_the_answer_has_the_sentence_and_no_complaint(world):
    match = world.start("Ada", "Ben", game="baron")
    answer = answer_to(world, world.mail(match.awaited[0]), "Hi,\nwhat's a barony?\nThanks")
    assert BARONY in answer.words
    assert "didn’t understand" not in answer.words
    assert "found no move" not in answer.words


def test_a_move_beside_the_question_is_only_suggested(world):
    match = world.start("Ada", "bot", game="baron")
    step = match.step
    answer = answer_to(world, world.mail("Ada"), "Take 1\nWhat is a barony")
    assert (match.step, BARONY in answer.words) == (step, True)
    world.reply(answer, "yes")
    assert match.step == step + 1


def test_it_is_answered_after_the_match_too(world):
    match = world.start("Ada", "bot", game="baron")
    match.page("Ada").follow("Resign").press("resign")
    assert BARONY in answer_to(world, world.mail("Ada"), "What is a barony?").words


def test_one_to_an_invitation_gets_its_games_sentence_and_still_reaches_whoever_asked(world):
    for mail in (invited(world), invited_to_a_league(world)):
        sent = world.reply(mail, "How does an attack work?")
        passed_on, answer = sorted(sent, key=lambda one: one.recipient == mail.recipient)
        assert "How does an attack work?" in passed_on.words
        assert "each side rolls a die" in answer.words
        assert "steal" not in answer.words
        assert "Is it a yes?" in answer.words


def test_the_one_mail_a_day_knows_the_terms_of_its_games(world):
    world.choose_mail("Ada", "digest", hour=10)
    world.start("Ada", "bot", game="baron")
    world.skip(hours=1)
    answer = answer_to(world, world.mail("Ada", "digest"), "What's a barony?")
    assert (BARONY in answer.words, "didn’t understand" in answer.words) == (True, False)
