"""What the bot would do, on the page and by reply."""

import pytest

from pbem.db.tables import Match
from pbem.games import all_games
from tests.support.conversations import answer_to
from tests.support.league import League

ASK = "What would you do?"


def drafted(page):
    return [field["value"] for field in page.soup.select(".confirm input[name=move]")]


def confirm(page):
    return page.press(page.soup.select_one(".confirm button").get_text())


@pytest.mark.parametrize("key", all_games())
def test_a_whole_match_can_be_played_by_hints(world, key):
    variant = "short" if key == "baron" else None
    match = world.start("Ada", "bot", game=key, variant=variant)
    while match.awaited:
        step = match.step
        hint = world.open(f"{match.seat_url('Ada')}?hint=1")
        assert ("what the bot would do" in hint.text, match.step) == (True, step)
        assert not confirm(hint).error
        assert match.step > step
    assert match.summary["status"] == "over"


def test_it_goes_as_far_as_a_draft_can_and_on_from_what_is_drafted(world):
    page = world.start("Ada", "bot", game="baron").page("Ada")
    assert [move.split()[0] for move in drafted(page.follow(ASK))][:2] == ["take", "lay"]
    dearest = world.open(page.soup.select("svg a")[2]["href"])
    hint = dearest.follow(ASK)
    assert drafted(hint)[0] == "take 3"
    assert confirm(hint).heading == "It’s your turn"


def test_it_does_not_depend_on_the_seed(world):
    match, hints = world.start("Ada", "bot", game="baron"), set()
    for _move in range(9):
        match.move_well()
    for seed in range(8):
        with world.site.db.writing() as session:
            session.get(Match, match.id).seed = str(seed)
        hints.add(tuple(drafted(match.page("Ada").follow(ASK))))
    assert len(hints) == 1


def assert_no_hint(world, match):
    name = match.awaited[0]
    mail, page = world.mail(name, "turn"), world.open(f"{match.seat_url(name)}?hint=1")
    answer = answer_to(world, mail, "What should I play?")
    assert drafted(page) == []
    for sight in (page.text, answer.words):
        assert "hints only in a friendly match against bots" in sight
    for sight in (page.text, mail.words, answer.words):
        assert ASK not in sight
    assert "The bot would" not in answer.words


@pytest.mark.parametrize("others", [["Ben"], ["bot", "Ben"]])
def test_there_is_none_while_another_person_plays(world, others):
    assert_no_hint(world, world.start("Ada", *others, game="baron"))


def test_there_is_none_in_a_league_even_against_a_bot(world):
    match = League(world, 2).matches()[0]
    with match.with_the_whole_site() as context:
        context.seat(3 - context.awaited[0]).player_id = None
    assert_no_hint(world, match)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "What should I play?"),
        ("en", "Hi,\nI'm stuck. What would you do?\nThanks"),
        ("en", "Could you give me a hint?"),
        ("en", "No idea where I should go from here, any advice for a beginner?"),
        ("de", "Ich brauche einen Tipp"),
        ("de", "Was soll ich tun?"),
        ("de", "Tipp bitte"),
    ],
)
def test_a_reply_gets_the_pages_hint_and_only_a_yes_plays_it(make_world, language, words):
    world = make_world(language=language)
    match = world.start("Ada", "bot", game="baron")
    step, hint = match.step, drafted(match.page("Ada").follow(ASK))
    answer = answer_to(world, world.mail("Ada"), words)
    assert match.step == step
    assert ("The bot would play" if language == "en" else "So würde der Bot") in answer.words
    world.reply(answer, "yes")
    assert [entry["move"] for entry in match.record["log"][step:]][: len(hint)] == hint


@pytest.mark.parametrize("words", ["take 3\nhint", "Should I take 3?"])
def test_a_move_of_the_players_own_comes_before_the_hint(world, words):
    match = world.start("Ada", "bot", game="baron")
    step, answer = match.step, answer_to(world, world.mail("Ada"), words)
    assert (match.step, "Did you mean" in answer.words) == (step, True)
    world.reply(answer, "yes")
    assert match.record["log"][step:] == [{"seat": match.seat("Ada")["seat"], "move": "take 3"}]


def test_thanks_for_a_hint_ask_for_no_other(world):
    match = world.start("Ada", "bot", game="baron")
    step = match.step
    world.reply(answer_to(world, world.mail("Ada"), "hint"), "Yes, thanks for the hint!")
    assert match.step > step


def test_a_reply_to_an_old_mail_gets_the_hint_for_now(world):
    match = world.start("Ada", "bot", game="baron")
    old = world.mail("Ada")
    for _move in range(3):
        match.move_well()
    step = match.step
    world.reply(answer_to(world, old, "hint"), "yes")
    assert match.step > step
