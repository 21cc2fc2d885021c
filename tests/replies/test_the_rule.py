"""We act if one reading accounts for every word, and else we ask."""

from datetime import date
from itertools import groupby, islice
from pathlib import Path

import pytest

from pbem.db.mails import Ask, Question
from pbem.display.perspective import Perspective
from pbem.gamekit.playouts import Playout
from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.language import LANGUAGES, speaking
from pbem.replies.quotes import QUOTE, typed_lines
from pbem.text.raw_mail import parse
from tests.support.conversations import meaning, notation, sure_moves
from tests.support.playing import NAMES

SAMPLES = Path(__file__).with_name("samples")
ATTACK = "attack france iberia"
TURN = "take 1, lay quarry N12"


def outcome(part):
    if part.moves:
        return notation(part.moves)
    return " | ".join(f"{notation(moves)}?" for moves in part.suggestions)


def suggested(*options):
    return Question(what=Ask.MOVES, key="k", options=[one.split(", ") for one in options])


@pytest.mark.parametrize(
    ("key", "moves", "text"),
    [
        ("rival-kings", "play D", "Marshal"),
        ("rival-kings", "play C", "bishop"),
        ("rival-kings", "play A", "play a"),
        ("rival-kings", "play B", "Hi Ben I'll play the Duchess (B), please\nCheers\nTom"),
        ("rival-kings", "play B", "Herzogin spielen"),
        ("rival-kings", "play B", "Hi, Ada! Duchess\nThanks, Ben"),
        ("conquest", ATTACK, "attack Iberia with France"),
        ("rival-kings", "glove, coins S1", "Drop a marker, then the coins under s1"),
        ("rival-kings", "steal build", "only block build"),
        ("baron", "lay field N13", "lay field N13"),
        ("baron", "knight N13", "put a knight on N 13"),
        ("baron", "done", "no knight this time"),
        ("conquest", "stop", "I'll pass"),
        ("baron", "take 3", "1. take 3"),
        ("baron", TURN, "1. take 1\n2. lay quarry (+1) N12"),
        ("conquest", "place 1 kenya, place 1 kenya", "place 1 Kenya, place 1 Kenya"),
        ("conquest", ATTACK, "Attack  Iberia from France!"),
        (
            "conquest",
            "stop, place 2 france, place 1 kenya",
            "Pass. 2 France, rest in Kenya",
        ),
    ],
)
def test_words_that_are_all_accounted_for_are_played(key, moves, text):
    assert outcome(meaning(key, moves, text.splitlines())) == moves


@pytest.mark.parametrize(
    "text",
    [
        "Whatever you do, never\n{}",
        "Auf gar keinen Fall:\n{}",
        "In case I don't answer by Thursday:\n{}",
        "{}\nprovided the odds are above 60%",
        "{}\nSorry, falsche Partie!",
        "Which is better here?\n- {}\n- stop",
        "{}?",
        "{}\nHow does this work?",
        "{}\nTom\nActually no",
        "{} in the morning",
        "If I'm away until Monday\n{}",
        "{} ❌",
        "» {}",
        "No\n{}",
        "I love\n{}",
    ],
)
def test_a_move_beside_anything_left_over_is_only_suggested(text):
    part = meaning("conquest", ATTACK, text.format(ATTACK).splitlines())
    assert (part.moves, str(part.suggestions[0][0])) == ((), ATTACK)


@pytest.mark.parametrize(
    ("key", "moves", "text"),
    [
        ("conquest", ATTACK, "Halt!\nIch brauche noch etwas Zeit zum Überlegen."),
        ("conquest", ATTACK, "atack iberia from france"),
        ("conquest", ATTACK, "Iberia attacks France"),
        ("conquest", ATTACK, "attack France"),
        ("conquest", ATTACK, "Greife ich Iberien an"),
        ("conquest", ATTACK, "No, I attack"),
        ("conquest", "stop, place 3 france", "all to France"),
        ("conquest", "place 3 france", "Setze Einheiten in Frankreich ein"),
        ("rival-kings", "play A", "I'll play a card"),
        ("rival-kings", "play B", "play B, play B"),
        ("rival-kings", "play C", "take coins"),
        ("rival-kings", "fist 2", "Ben"),
        ("rival-kings", "fist 2", "2"),
        ("rival-kings", "steal coins S1", "I steal the coins"),
        ("baron", "take 1", "Ich nehme ein Plättchen"),
        ("baron", "knight N13", "no knight on N13"),
        *(
            ("baron", "take 3", text)
            for text in (
                *("Just a second", "One second please", "I'll play at 3", "I'll take one"),
                *("I'll take the +1", "take -1", "2. take 3", "3. meadow"),
            )
        ),
        *(("rival-kings", "play B", text) for text in ("I'll go first", "Geht die Herzogin noch")),
        ("rival-kings", "fist 2", "Take a marker from Ben"),
        ("rival-kings", "build B1", "build B1 for 9 coins"),
        ("conquest", "place 2 france", "take 2 from France"),
        *(
            ("conquest", ATTACK, text)
            for text in (
                *("I'm in Iberia", "Thanks for Iberia", "I'm on holiday, going to Iberia"),
                *("I want to stop playing", "Please stop. Remove me", "Attack France with Iberia"),
            )
        ),
    ],
)
def test_a_guess_or_one_of_two_readings_is_never_played(key, moves, text):
    for language in ("en", "de"):
        assert meaning(key, moves, text.splitlines(), language).moves == ()


def test_the_rest_is_what_the_others_leave():
    moves = "place 2 china, place 2 alaska"
    part = meaning("conquest", moves, ["2 nach China und den Rest nach Alaska"], "de")
    assert outcome(part).startswith("place 2 china, place ")
    assert part.moves[1].args[1] == "alaska"


def test_what_is_left_over_is_named_and_moves_after_a_hidden_card_are_kept():
    text = "Marker goes to Ben, sorry Ben! Then grab the coins under B1 and build B2."
    part = meaning("rival-kings", "fist 2, coins B1", [text])
    assert (outcome(part), part.left_over) == ("fist 2, coins B1, build B2?", "sorry Ben!")


def test_a_word_in_one_moves_price_does_not_hide_another_move():
    part = meaning("rival-kings", "fist 2", ["I'll build the quarry and take the coins"])
    assert outcome(part) == "build B1? | coins B1?"


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        *(([ATTACK], text, ATTACK) for text in ("y", "jap", "Ja, passt so. Danke!")),
        ([ATTACK], "Yes, France attacks Iberia", ATTACK),
        *(
            ([ATTACK], f"Ok, {text}", f"{ATTACK}?")
            for text in ("I'll have a look tonight", "I'll get to it", "I give up", "board")
        ),
        ([ATTACK], "👍🏻", ATTACK),
        ([ATTACK], "yes?", f"{ATTACK}?"),
        ([ATTACK], "I'm in", f"{ATTACK}?"),
        ([ATTACK], "no thanks", ""),
        ([ATTACK], "No, stop", "stop"),
        ([ATTACK], "no attack", "stop"),
        ([ATTACK], "Ok, stop", f"{ATTACK}, stop? | stop?"),
        ([ATTACK], "yes, then stop", f"{ATTACK}, stop"),
        *(([ATTACK, "stop"], text, "stop") for text in ("2", "the second one", "yes, number two")),
        *(
            ([ATTACK, "stop"], text, f"{ATTACK}? | stop?")
            for text in ("yes", "both", "One second please", "3", "2?")
        ),
        ([ATTACK, "attack sahara iberia"], "von Frankreich", ATTACK),
    ],
)
def test_an_answer_is_read_together_with_the_suggestion(options, text, expected):
    language = "de" if "von" in text else "en"
    assert outcome(meaning("conquest", ATTACK, [text], language, suggested(*options))) == expected


def test_where_moves_are_numbers_a_number_is_that_move():
    for text in ("2", "take 2"):
        part = meaning("baron", "take 3", [text], question=suggested("take 2", "take 3"))
        assert outcome(part) == "take 2"


def test_a_yes_may_go_on_with_the_turn():
    first = meaning("baron", "take 1", ["take the first tile and put it on N13"])
    assert [move.verb for move in first.moves] == ["take", "lay"]
    part = meaning("baron", "take 1", ["yes, and put it on N13"], question=suggested("take 1"))
    assert part.moves == first.moves


@pytest.mark.parametrize(
    ("what", "yes", "no", "neither"),
    [
        (
            Ask.MATCH,
            ["Yes, gladly!", "Ja, ich bin dabei!", "Hi Ben, count me in", "Yes, thanks Ada"],
            ["no thanks", "Nein, diesmal nicht.\nLG Tom", "Sorry, I can’t"],
            [
                "yes, but not before May",
                "Ja?",
                "yes and no",
                "No problem",
                "I'd love to, sorry",
                "ok thanks",
                "Oh no",
                "Yes, how does this work?",
            ],
        ),
        (
            Ask.RESIGN,
            ["yes", "Ja, ich gebe auf", "I resign"],
            ["no"],
            [
                "I'll play",
                "Bin dabei",
                "ok",
                "Resign?",
                "Yes, I'll play",
                "Ja, ich spiele noch",
                "Ich und aufgeben?",
            ],
        ),
        (Ask.UNSUBSCRIBE, ["yes please", "unsubscribe"], ["nein"], ["ok thanks", "gladly"]),
    ],
)
def test_each_kind_of_question_has_its_own_words_for_yes(what, yes, no, neither):
    def answer(text):
        part = meaning("conquest", ATTACK, text.splitlines(), question=Question(what=what))
        return None if part.left_over else part.answer

    assert list(map(answer, yes + no + neither)) == (
        [True] * len(yes) + [False] * len(no) + [None] * len(neither)
    )


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        *((text, Ask.RESIGN) for text in ("resign", "I give up!", "Ich gebe auf")),
        ("Ich gebe auf jeden Fall heute Abend meinen Zug ab", None),
        ("I quit smoking last week", None),
        *((text, Ask.DIGEST) for text in ("Fewer mails", "Can I get fewer mails?")),
        ("Please remove me", Ask.UNSUBSCRIBE),
        ("delete my account", Ask.DELETE),
        ("Sorry, I was on holiday", None),
        ("Ben is on holiday next week", None),
    ],
)
def test_a_wish_is_a_whole_clause(text, wish):
    assert meaning("conquest", ATTACK, [text]).wishes.asked == wish


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("I'm away until Monday", "01-04 01-11"),
        ("On holiday from 3 to 9 March", "03-03 03-09"),
        ("I am away till January 12th", "01-04 01-12"),
        ("I'll be away for two weeks from Friday", "01-08 01-21"),
        ("I'm away March 3 to March 9", "03-03 03-09"),
        ("I'm away Friday to Sunday", "01-08 01-10"),
        ("away until Friday next week", "01-04 01-15"),
        ("away until the day after tomorrow", "01-04 01-06"),
        ("away until 2027-02-05", "01-04 02-05"),
        ("away until the 2nd", "01-04 02-02"),
        ("I'm away on Friday", "01-08 01-08"),
        ("away in 2 weeks for 3 days", "01-18 01-20"),
        ("I'm away 10-17 January", "01-10 01-17"),
        ("Bin 10.–17. Januar weg", "01-10 01-17"),
        ("away for ten days", "01-04 01-13"),
        ("Off to Spain next week, back on the 18th", "01-11 01-18"),
        ("Bin vom 30.1. bis 2.2. im Urlaub", "01-30 02-02"),
        ("Ich bin eine Woche verreist", "01-04 01-10"),
        ("Ich bin ab Freitag für 3 Tage weg", "01-08 01-10"),
        ("Ich bin bis Montag 10 Uhr weg", "01-04 01-11"),
        ("Bin nächste Woche nicht da", "01-11 01-17"),
        *(
            (text, "")
            for text in (
                "away until 1/12",
                "I'm away for a while",
                "away until March",
                "away from 9999-12-31",
                "away until 1 December",
            )
        ),
    ],
)
def test_the_days_of_an_absence(text, days):
    wishes = meaning("conquest", ATTACK, [text]).wishes
    assert (wishes.asked, " ".join(f"{day:%m-%d}" for day in wishes.days or ())) == (Ask.AWAY, days)


def test_a_new_last_day_keeps_the_first():
    question = Question(what=Ask.AWAY, days=(date(2027, 1, 8), date(2027, 1, 10)))
    part = meaning("conquest", ATTACK, ["no, until Tuesday"], question=question)
    assert part.wishes.days == (date(2027, 1, 8), date(2027, 1, 12))


@pytest.mark.parametrize("day", [1, 5, 12])
def test_a_day_at_the_start_of_a_line_is_no_numbering(day):
    part = meaning("conquest", ATTACK, [f"{day}. Februar"], "de", Question(what=Ask.AWAY))
    assert (part.wishes.days[1], part.left_over) == (date(2027, 2, day), "")


LONG = "say: what a round that was, and I was really very close to typing just"


@pytest.mark.parametrize(
    ("text", "talk"),
    [
        ("say: I play the Duchess, call 12345", ["I play the Duchess, call 12345"]),
        ("say Good luck, Ben!", ["Good luck, Ben!"]),
        ("sag Viel Glück!", ["Viel Glück!"]),
        ("Say I play the Duchess, can Ben attack me?", []),
        ("Say the Dutchess is mine", []),
        ("say B is best", []),
        ("Say I pick the second one", []),
        ("Sag Bescheid, ob ich die Herzogin nehmen darf", []),
        ("Say hello: anna@example.org", []),
        ("Say, how does that go?", []),
        ("Sag mal, bin ich dran?", []),
        ("Good luck!", []),
        (f"{LONG}\nAda Lovelace", [LONG[5:]]),
        (f"{LONG}\nsomething rude", [LONG[5:], "something rude"]),
        (f"{LONG}\nDuchess", [LONG[5:]]),
    ],
)
def test_without_a_colon_only_harmless_words_go_to_the_table(text, talk):
    part = meaning("rival-kings", "play B", text.splitlines())
    assert (part.talk, part.moves) == (talk, ())


@pytest.mark.parametrize(
    ("name", "key", "moves", "expected"),
    [
        ("roundcube-plain-bottom", "rival-kings", "play D", "play D"),
        ("roundcube-de", "conquest", "attack kamchatka alaska", "attack kamchatka alaska"),
        ("roundcube-on-line-above-marker", "baron", "take 1", ""),
        ("roundcube-html-top", "baron", TURN, TURN),
        ("roundcube-html-noknight", "baron", "done", "done"),
        ("roundcube-html-de-nomove", "conquest", ATTACK, ""),
        ("thunderbird-html-bottom", "baron", "take 1", "take 1"),
        ("thunderbird-html-bottom", "rival-kings", "play A", "play A"),
        ("thunderbird-baron", "baron", *(m := "take 1, lay meadow L13, knight L13", f"{m}?")),
        ("thunderbird-plain-wrapped", "conquest", *(m := "stop, place 3 brazil", f"{m}?")),
        ("neomutt-above-marker", "rival-kings", "play B", "play B"),
    ],
)
def test_replies_from_real_programs(name, key, moves, expected):
    """Real programs wrote the samples around model-written words."""
    language = "de" if "-de" in name else "en"
    assert outcome(meaning(key, moves, own_lines(name), language)) == expected


@pytest.mark.parametrize(
    "name", ["roundcube-html-league-yes", "roundcube-html-yes", "thunderbird-league"]
)
def test_a_yes_from_a_real_program_has_nothing_left_over(name):
    part = meaning("conquest", ATTACK, own_lines(name), question=Question(what=Ask.LEAGUE))
    assert (part.answer, part.left_over) == (True, "")


def own_lines(name):
    lines, _was_cut = typed_lines(parse((SAMPLES / f"{name}.eml").read_bytes()))
    return [line for line in lines if not line.startswith(QUOTE)]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("key", all_games())
def test_a_whole_turn_in_our_own_words_is_played(key, language):
    game = all_games()[key]
    match = Playout(game, 3 if 3 in game.player_counts else 2, "turns").play()
    steps = groupby(zip(match.states, match.log, strict=False), lambda pair: pair[1].get("seat"))
    for seat, ((state, entry), *later) in islice((one for one in steps if one[0]), 400):
        entries = (
            [entry] if game.sealed(state) else [entry, *(e for s, e in later if not game.sealed(s))]
        )
        moves, voice = [game.parse(one["move"]) for one in entries], Voice(seat, NAMES[:3])
        with speaking(language):
            seen = Perspective(game, voice, game.view(state, seat), tuple(game.legal(state, seat)))
            for text in (notation(moves), "\n".join(map(seen.spoken, moves))):
                assert sure_moves(text, seen) == moves, text
