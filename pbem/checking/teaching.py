"""Checking what a game gives to newcomers: its lesson, its terms and its hints."""

from pbem.checking.rules import empty_draft
from pbem.checking.trial import NotCheckedError, Trial, expect
from pbem.display.lessons import LessonScreen
from pbem.gamekit import lessons
from pbem.gamekit.dice import Dice
from pbem.language import LANGUAGES, _, speaking
from pbem.replies.asking import read_questions
from pbem.replies.words import words_of


def lesson_can_be_tapped(trial: Trial) -> None:
    game = trial.game
    if game.lesson is None:
        raise NotCheckedError("the game has no `lesson`")
    if game.variant or trial.players != game.player_counts[0]:
        return
    expect(
        1 + len(game.lesson.opponents) in game.player_counts,
        "the lesson's `opponents` do not make a possible number of players",
    )
    noted = [entry for entry in game.lesson.log if "note" in entry]
    expect(
        {entry.get("seat") for entry in noted} == {lessons.LEARNER},
        "a lesson needs notes, and each must be on a move of seat 1",
    )
    for language in LANGUAGES:
        with speaking(language):
            for number, step in enumerate(lessons.steps(game), 1):
                screen = LessonScreen(game, step)
                expect(_(step.note), f"note {number} of the lesson is empty")
                expect(
                    screen.asked or not step.moves,
                    f"no tap fits note {number} of the lesson: a move needs one note for each tap",
                )


def terms_are_explained(trial: Trial) -> None:
    glossary = trial.game.glossary
    if not glossary:
        raise NotCheckedError("the game has no `glossary`")
    for language in LANGUAGES:
        with speaking(language):
            for term in glossary:
                for name in _(term.words).split("|"):
                    meanings, _used = read_questions(words_of([f"{name}?"]), glossary)
                    expect(
                        meanings == [_(term.meaning)],
                        f"the reply “{name}?” ({language}) does not get that term's sentence alone",
                    )


def hints_are_legal(trial: Trial) -> None:
    game = trial.game
    for _match, step, state in trial.positions(20):
        seat = min(game.waiting(state))
        hint = empty_draft(game, state, seat).finished_by_bot(Dice("hint", step))
        expect(not hint.now.legal, "the bot plays a move that is not legal in a draft")
