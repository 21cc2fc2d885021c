"""Beyond a limit comes a refusal, and up to it the work is bounded. The benchmark has the times."""

import gzip
import unicodedata
import zipfile
from io import BytesIO
from unittest.mock import Mock, patch

import pytest

from pbem.accents import normalised
from pbem.display import typed_moves
from pbem.gamekit.moves import UnreadableMoveError
from pbem.gamekit.phrasing import Verb, understand
from pbem.leagues.roster import read_roster
from pbem.leagues.workbooks import MOST_ELEMENTS
from pbem.mail.incoming import mime
from pbem.mail.incoming.html_text import html_lines
from pbem.mail.incoming.message import header, own_texts, text_of
from pbem.store.addresses import clean_address
from pbem.store.archive import read_archive
from pbem.store.errors import RefusedError
from pbem.web.matches import seat_forms as between_turns
from tests.support.large_inputs import many_parts, nested_parts, raw_mail, raw_workbook, text_cell
from tests.support.samples import conquest_turn

TO = "play@example.org"
ADA = f"<row>{text_cell('ada@example.org')}</row>"
CHATTER = "Well, we saw the lake, then the old town, and it rained all day.\n"


@pytest.mark.parametrize("accents", ["\u0315\u0300", "\uff9e\u0300", "\u0f73\u0f73"])
def test_a_run_of_accents_is_normalised_in_short_pieces(accents):
    with patch("unicodedata.normalize", wraps=unicodedata.normalize) as normalize:
        assert normalised("NFKC", f"Zoe\u0308 x{accents * 1000}").startswith("Zoë x")
    assert max(len(call.args[1]) for call in normalize.call_args_list) <= 30


def test_nested_brackets_are_tried_twice():
    parse = Mock(side_effect=UnreadableMoveError)
    assert understand(f"take {'(' * 60}{'1)' * 60}", {"take": Verb("take", {})}, parse) is None
    assert parse.call_count == 4  # With and without the value, and with and without an "a".


def test_a_long_address_never_reaches_the_library():
    with patch("email_validator.validate_email") as validate, pytest.raises(RefusedError):
        clean_address("a" * 400 + "@example.org")
    validate.assert_not_called()


def test_forms_refuse_what_is_too_long(world):
    match = world.start("Ada", "Ben", game="conquest")
    seat, browser, before = match.seat_url("Ben"), world.browser(), world.dump()
    for url, fields in {
        f"{seat}/say": {"text": "a" * 10_001},
        f"{seat}/plan": {"plan": ["stop" * 1000] * 3},
        seat: {"move": ["stop" * 1000] * 3},
    }.items():
        page = browser.post(url, {"step": match.step, **fields})
        assert (page.status, "far too long" in page.text) == (422, True), url
    assert browser.post(seat, {"move": [""] * 1001}).status == 413
    assert browser.post("/leagues/new", {"file": (BytesIO(b"a"), "a" * 1500)}).status == 413
    assert browser.post("/leagues/new", {"roster": "ä" * 250_001}).status == 413
    assert world.dump() == before


def test_a_plan_is_read_before_the_write_begins(world):
    match = world.start("Ada", "Ben", game="conquest")
    url, calls = match.seat_url("Ben") + "/plan", Mock()
    calls.read.side_effect, calls.write.side_effect = (
        typed_moves.parse_moves,
        between_turns.edit_seat,
    )
    form = {"step": match.step, "plan": "stop", "form_id": "one"}
    with patch.multiple(between_turns, parse_moves=calls.read, edit_seat=calls.write):
        assert "Your plan is saved" in world.browser().post(url, form).text
        assert [call[0] for call in calls.mock_calls] == ["read", "write"]
        calls.read.side_effect = UnreadableMoveError("The card has gone.")
        assert "Your plan is saved" in world.browser().post(url, form).text
        assert world.browser().post(url, form | {"form_id": "two"}).error == "The card has gone."


def test_a_long_letter_is_read_to_its_limit_and_the_answer_says_so(world):
    _match, mail = conquest_turn(world)
    with patch.object(typed_moves, "understand", wraps=understand) as tried:
        (answer,) = world.reply(mail, CHATTER * 1900 + "stop")
    assert "we read only its start" in answer.words
    assert "Played" not in answer.words
    assert tried.call_count < 3000
    (answer,) = world.reply(mail, CHATTER * 300 + "stop")
    assert "Played: “stop”" in answer.words
    assert "we read only its start" not in answer.words


@pytest.mark.parametrize(
    ("make", "most", "why"),
    [
        (lambda n: many_parts(TO, n), 500, "500 parts"),
        (lambda n: raw_mail(TO, "a: b\n\n" * n, "message/delivery-status"), 500, "500 parts"),
        (lambda n: nested_parts(TO, n), 15, "15 levels"),
        (lambda n: raw_mail(TO, "a\r" * (n - 3)), 200_000, "lines"),
        (lambda n: raw_mail(TO, "", headers="A: b\n" * (n - 2)), 5000, "headers"),
        (lambda n: raw_mail(TO, "", headers=f"A: {'b' * 5000}\n" * n), 99, "characters"),
        (lambda n: raw_mail(TO, "", headers="A: =?utf-8?q?b?=\n" * n), 2000, "encoded words"),
    ],
)
def test_a_mail_is_read_up_to_each_limit(make, most, why):
    assert header(mime.parse(make(most)), "To") == TO
    with pytest.raises(RefusedError, match=why):
        mime.parse(make(most + 1))


def test_endless_parameters_and_false_character_sets_are_passed_over():
    message = mime.parse(raw_mail(TO, "stop", "text/plain; charset=punycode" + "; a=b" * 50_000))
    assert len(message.get_params()) < 200
    assert list(map(text_of, own_texts(message, "plain"))) == ["stop"]


def test_html_is_read_up_to_an_unfinished_tag():
    assert html_lines("<p>stop</p>R&D") == ["", "stop", "R&D"]
    assert html_lines("stop" + "<a " * 1000) == ["stop"]
    assert html_lines("stop<br>&#" + "1" * 5000)[0] == "stop"


def test_far_cells_rules_and_formatting_in_a_workbook_do_no_harm():
    far = f"<row r='{10**12}'><c t='s'><v>0</v></c>{text_cell('x', 'XFD1')}</row>"
    in_runs = "<si><r><t>ben@</t></r><r><t>example.org</t></r><rPh><t>x</t></rPh></si>"
    content = raw_workbook(ADA + far, in_runs, "<conditionalFormatting sqref='no range'/>")
    assert [c.address for c in read_roster(content)] == ["ada@example.org", "ben@example.org"]


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: raw_workbook(ADA, "<si/>" * MOST_ELEMENTS), "holds too much"),
        (lambda: raw_workbook(ADA, " " * 2**24), "holds too much"),
        (lambda: raw_workbook("<a/>" * 5000, sheets=100), "holds too much"),
        (
            lambda: raw_workbook(
                ("<row>" + "<c t='s'><v>0</v></c>" * 200 + "</row>") * 30,
                f"<si><t>{'a' * 1000}</t></si>",
            ),
            "too many cells",
        ),
        (lambda: raw_workbook(ADA, method=zipfile.ZIP_BZIP2), "cannot read"),
        (
            lambda: raw_workbook(text_cell("&a;") + ADA, prolog='<!DOCTYPE a [<!ENTITY a "b">]>'),
            "cannot read",
        ),
        (lambda: (b"a@example.org" + b"," * 250 + b"\n") * 2000, "too many cells"),
        (lambda: b"a@example.org" + b"\n" * (2**20 + 2), "10,000 rows"),
        (lambda: (b"a@b.de " * 100 + b"\n") * 201, "10,000 rows"),
        (lambda: f"a@{'ü' * 50}.de\n".encode() * 1000, "too long for us"),
        (lambda: f"{'a' * 200}@b.de\n".encode() * 4000, "too long for us"),
    ],
)
def test_a_roster_beyond_a_limit_is_refused(make, why):
    with pytest.raises(RefusedError, match=why):
        read_roster(make())


def test_a_file_that_is_no_backup_is_refused(tmp_path):
    (path := tmp_path / "other.gz").write_bytes(gzip.compress(b"[" * 10**6))
    with pytest.raises(RefusedError, match="not a whole backup"):
        read_archive(path)
