"""Whatever our parsers are given, they answer with something sound or with a refusal."""

import copy
import gzip
import json
import unicodedata
from contextlib import suppress
from datetime import date
from functools import cache
from html import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pbem.db.archive import read_archive
from pbem.display.perspective import Perspective
from pbem.errors import RefusedError
from pbem.gamekit.moves import RuleError
from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.language import LANGUAGES, speaking
from pbem.leagues.rosters.people import examine_roster
from pbem.mail.failures import says_no_such_address
from pbem.mail.incoming.reports import read_report
from pbem.mail.incoming.robots import is_robot
from pbem.matches.records import RecordError, replay
from pbem.matches.terms import ClockTerms
from pbem.players.contacts import read_contacts
from pbem.replies.meaning import Reader
from pbem.replies.moves import parse_moves
from pbem.replies.quotes import typed_lines
from pbem.text.addresses import clean_address
from pbem.text.plain import LONGEST_NAME, normalised, one_line
from pbem.text.raw_mail import everything_in, parse
from tests.support.large_inputs import raw_workbook, text_cell
from tests.support.playing import NAMES, play_out
from tests.support.samples import FOLDER

quick = settings(max_examples=60, suppress_health_check=list(HealthCheck))


def made_of(pieces, most=20):
    """Texts of these pieces, which `|` divides, and of any other characters."""
    piece = st.sampled_from(pieces.split("|"))
    return st.lists(st.one_of(piece, piece, st.text(max_size=2)), max_size=most).map("".join)


PASTED = made_of(
    'ada@example.org|ben@müller.de|Ada|Lee| |, |;|\n|\t|<|>|(|)|"|@|mailto:|=?utf-8?q?Zo=C3=AB?='
    "|=?x?b?|Name|Email|sep=|\u0301"
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=4,
)
SAMPLES = [path.read_bytes().splitlines(keepends=True) for path in sorted(FOLDER.glob("*.eml"))]
MAIL_LINES = made_of(
    "Content-Type: |text/html|text/plain|multipart/mixed|message/delivery-status|; charset="
    "|; boundary=|; boundary*0*=|; format=flowed|utf-16|hex|idna|''|%00|\"|Subject: |=?utf-8?b?|?="
    "|; charset*=|Content-Transfer-Encoding: |base64|x-uuencode|--|> |<![|<!--"
    "|<blockquote>|&#|\n|\0",
    most=6,
)


@cache
def played(key):
    game = all_games()[key]
    players = game.player_counts[0]
    return game, players, play_out(game, players, "fuzz", bots=range(1, players + 1))


def assert_sound(contacts):
    addresses = [contact.address for contact in contacts]
    assert addresses == list(map(clean_address, addresses))
    assert len(set(map(str.lower, addresses))) == len(addresses)
    for name in filter(None, (contact.name for contact in contacts)):
        assert name == one_line(name)
        assert len(name) <= LONGEST_NAME


@quick
@given(
    made_of("e|\u0301|\u0323|\u0308|ᄒ|ᅡ|ﬁ|😀", most=14), st.sampled_from(["NFC", "NFKC", "NFKD"])
)
def test_ordinary_text_is_normalised_as_python_does_it(text, form):
    assert normalised(form, text) == unicodedata.normalize(form, text)


@quick
@given(PASTED)
def test_pasted_addresses(text):
    with suppress(RefusedError):
        assert_sound(read_contacts(text))


@quick
@given(st.lists(st.lists(PASTED | st.just("cy@example.org"), max_size=3), max_size=3))
def test_rosters(rows):
    lines = "\n".join(map(",".join, rows))
    sheet = "".join(f"<row>{''.join(text_cell(escape(c)) for c in row)}</row>" for row in rows)
    for content in (lines.encode(), lines.encode("utf-16"), raw_workbook(sheet)):
        with suppress(RefusedError):
            assert_sound(examine_roster(content).people)


@pytest.mark.parametrize("key", all_games())
@quick
@given(
    made_of(
        "play |take |attack |place |use |lege |spiele |stop|from |von |a |1 |b2 |peru |forest |Ben "
        "|next: |say |, |. |then |(+2)|(|?|\n|- |away |until |»"
    ),
    st.sampled_from(list(LANGUAGES)),
)
def test_typed_moves(key, text, language):
    game, players, match = played(key)
    with speaking(language):
        state = match.states[5]
        seat = min(game.waiting(state), default=1)
        voice, legal = Voice(seat, NAMES[:players]), tuple(game.legal(state, seat))
        seen = Perspective(game, voice, game.view(state, seat), legal)
        reply = Reader(date(2027, 1, 4), "Ada", seen=seen).read(text.split("\n"))
        moves = [*reply.moves, *(reply.plan or []), *(m for one in reply.suggestions for m in one)]
        with suppress(RuleError):
            moves += parse_moves(text, seen)
    assert [game.parse(str(move)) for move in moves] == moves


@quick
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 30), MAIL_LINES), max_size=4))
def test_mail(sample, changes):
    lines = list(sample)
    for place, line in changes:
        lines.insert(place, line.encode() + b"\n")
    message = parse(b"".join(lines))
    is_robot(message)
    everything_in(message)
    if report := read_report(message):
        assert report.failure == one_line(report.failure)
    assert not any("\n" in line for line in typed_lines(message)[0])


@quick
@given(made_of("550 |5.1.1 |4.2.2 |5.7.1 |user unknown |spam |mx.example.org |over quota |-|."))
def test_a_refusal_means_the_same_whatever_address_it_echoes(words):
    one, other = (f"{words} <{name}@example.org>" for name in ("ada", "x#5.1.1"))
    assert says_no_such_address(one) == says_no_such_address(other)


@quick
@given(made_of("3d|1d|+|/|36h|90s|0|999999999|d| ", most=5))
def test_clocks(text):
    with suppress(RefusedError):
        terms = ClockTerms.parse(text)
        assert ClockTerms.parse(str(terms)) == terms


@pytest.mark.parametrize("key", all_games())
@quick
@given(st.integers(0, 12), st.integers(0, 9), JSON)
def test_a_record_with_any_value_is_replayed_or_blamed_on_that_entry_or_later(
    key, number, which, value
):
    _game, players, match = played(key)
    log = copy.deepcopy(match.log[:15])
    names = list(log[number])
    log[number][names[which % len(names)]] = value
    blamed = number
    try:
        replay({"format": 1, "game": key, "players": players, "log": log})
    except RecordError as error:
        blamed = error.entry
    assert blamed >= number


@quick
@given(st.lists(JSON, max_size=2), st.integers(1, 200))
def test_a_backup_that_is_cut_short_is_refused(tmp_path, items, missing):
    heading = {"pbem_backup": 1, "revision": "0001", "secret": "a", "at": "b"}
    whole = gzip.compress("\n".join(map(json.dumps, [heading, *items, {"end": True}])).encode())
    (path := tmp_path / "backup").write_bytes(whole[:-missing])
    with pytest.raises(RefusedError, match="not a whole backup"):
        list(read_archive(path)[1])
