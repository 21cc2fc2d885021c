"""Beyond a limit comes a refusal, and up to it the work is bounded. The benchmark has the times."""

import gzip
import unicodedata
import zipfile
from io import BytesIO

import pytest
from openpyxl import Workbook

from pbem.db.archive import read_archive
from pbem.errors import RefusedError
from pbem.leagues.rosters.people import examine_roster
from pbem.leagues.rosters.workbooks import LARGEST_UNPACKED, MOST_ELEMENTS
from pbem.replies.html_text import html_lines
from pbem.text.addresses import clean_address
from pbem.text.plain import normalised
from pbem.text.raw_mail import header, own_texts, parse, text_of
from tests.support.large_inputs import many_parts, nested_parts, raw_mail, raw_workbook, text_cell
from tests.support.samples import conquest_turn

TO = "play@example.org"
ADA = f"<row>{text_cell('ada@example.org')}</row>"
CHATTER = "Well, we saw the lake, then the old town, and it rained all day.\n"


@pytest.mark.parametrize("accents", ["\u0315\u0300", "\uff9e\u0300", "\u0f73\u0f73"])
def test_a_run_of_accents_is_normalised_in_short_pieces(accents):
    text = f"Zoe\u0308 x{accents * 1000}"
    in_pieces, whole = normalised("NFKC", text), unicodedata.normalize("NFKC", text)
    assert in_pieces.startswith("Zoë x")
    # The whole run is sorted into its two kinds of accent, but each piece still has both.
    assert (len(set(whole[100:131])), len(set(in_pieces[100:200]))) == (1, 2)
    assert unicodedata.normalize("NFKC", in_pieces) == whole


def test_a_long_address_is_refused_though_the_library_would_take_it():
    assert clean_address(f"{'a' * 382} <ada@example.org>") == "ada@example.org"
    with pytest.raises(RefusedError, match="is not an email address"):
        clean_address(f"{'a' * 383} <ada@example.org>")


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


def test_a_long_letter_is_read_to_its_limit_and_the_answer_says_so(world):
    _match, mail = conquest_turn(world)
    (answer,) = world.reply(mail, CHATTER * 1900 + "stop")
    assert "we read only its start" in answer.words
    assert "Played" not in answer.words
    (answer,) = world.reply(mail, CHATTER * 300 + "stop")
    assert "We didn’t understand all of this" in answer.words
    assert "we read only its start" not in answer.words


@pytest.mark.parametrize(
    ("make", "most", "why"),
    [
        (lambda n: many_parts(TO, n), 500, "500 parts"),
        (lambda n: raw_mail(TO, "a: b\n\n" * n, "message/delivery-status"), 500, "500 parts"),
        (lambda n: nested_parts(TO, n), 30, "30 parts that hold"),
        (lambda n: nested_parts(TO, n).replace(b"\n", b"\r"), 30, "30 parts that hold"),
        (lambda n: raw_mail(TO, "\n" * (n - 1)), 20_000, "lines that are empty"),
        (lambda n: raw_mail(TO, "--\r\n" * (n - 1)), 20_000, "begin with --"),
        (lambda n: raw_mail(TO, "a\r" * (n - 3)), 200_000, "lines"),
        (lambda n: raw_mail(TO, "", headers="A: b\n" * (n - 2)), 5000, "headers"),
        (lambda n: raw_mail(TO, "", headers=f"A: {'b' * 5000}\n" * n), 99, "characters"),
        (lambda n: raw_mail(TO, "", headers="A: =?utf-8?q?b?=\n" * n), 2000, "encoded words"),
    ],
)
def test_a_mail_is_read_up_to_each_limit(make, most, why):
    assert header(parse(make(most)), "To") == TO
    with pytest.raises(RefusedError, match=why):
        parse(make(most + 1))


@pytest.mark.parametrize("more", ["; a=b", ";\n a=b", ";\r\n\ta=b", ";\r a=b"])
def test_endless_parameters_and_false_character_sets_are_passed_over(more):
    message = parse(raw_mail(TO, "stop", "text/plain; charset=punycode" + more * 50_000))
    assert len(message.get_params()) < 200
    assert list(map(text_of, own_texts(message, "plain"))) == ["stop"]


def test_html_is_read_up_to_an_unfinished_tag():
    assert html_lines("<p>stop</p>R&D") == ["stop", "", "R&D"]
    assert html_lines("stop" + "<a " * 1000) == ["stop"]
    assert html_lines("stop<br>&#" + "1" * 5000)[0] == "stop"


def addresses(content):
    return [contact.address for contact in examine_roster(content).people]


def test_far_cells_rules_and_formatting_in_a_workbook_do_no_harm():
    far = f"<row r='1048576'><c t='s'><v>0</v></c>{text_cell('x', 'XFD1048576')}</row>"
    in_runs = "<si><r><t>ben@</t></r><r><t>example.org</t></r><rPh><t>x</t></rPh></si>"
    rules = "<autoFilter ref='no range'/><conditionalFormatting sqref='no range'/>"
    assert addresses(raw_workbook(ADA + far, in_runs, rules)) == [
        "ada@example.org",
        "ben@example.org",
    ]


def saved_workbook(*sheets, instead):
    """A workbook as openpyxl saves it, with some of its files replaced or added."""
    book, saved, changed = Workbook(), BytesIO(), BytesIO()
    book.remove(book.active)
    for state, text in sheets:
        sheet = book.create_sheet()
        sheet["A1"], sheet.sheet_state = text, state
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(changed, "w") as target:
        for name, content in ({n: source.read(n) for n in source.namelist()} | instead).items():
            target.writestr(name, content, zipfile.ZIP_DEFLATED)
    return changed.getvalue()


def test_only_the_sheets_that_are_read_must_be_small():
    def with_large(number):
        large = f"<worksheet>{'<row/>' * MOST_ELEMENTS}</worksheet>"
        sheets = ("hidden", "cy@example.org"), ("visible", "ada@example.org"), ("visible", "b@c.de")
        return saved_workbook(*sheets, instead={f"xl/worksheets/sheet{number}.xml": large})

    assert addresses(with_large(1)) == addresses(with_large(3)) == ["ada@example.org"]
    with pytest.raises(RefusedError, match="holds too much"):
        examine_roster(with_large(2))


def test_styles_pictures_and_hyperlinks_in_a_workbook_are_not_read():
    extras = {
        "xl/styles.xml": f"<styleSheet>{'<fonts>' * MOST_ELEMENTS}",
        "xl/media/image2.svg": "<!DOCTYPE svg><svg/>",
        "xl/media/image1.png": bytes(2 * LARGEST_UNPACKED),
        "xl/worksheets/_rels/sheet1.xml.rels": f"<Relationships>{'<Relationship/>' * 20_000}",
    }
    content = saved_workbook(("visible", "ada@example.org"), instead=extras)
    assert addresses(content) == ["ada@example.org"]


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: raw_workbook(ADA, "<si/>" * MOST_ELEMENTS), "holds too much"),
        (lambda: raw_workbook(ADA, " " * 2**24), "holds too much"),
        (lambda: raw_workbook("<row/>" * 5000, sheets=100), "holds too much"),
        (lambda: raw_workbook(ADA + f"<row r='{10**12}'/>"), "holds too much"),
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
        examine_roster(make())


def test_a_file_that_is_no_backup_is_refused(tmp_path):
    (path := tmp_path / "other.gz").write_bytes(gzip.compress(b"[" * 10**6))
    with pytest.raises(RefusedError, match="not a whole backup"):
        read_archive(path)
