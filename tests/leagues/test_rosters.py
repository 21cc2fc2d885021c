import io
from itertools import permutations

import pytest
from openpyxl import Workbook

from pbem.errors import RefusedError
from pbem.leagues.rosters.people import examine_roster
from pbem.text.plain import CODE_PAGES, decoded

PEOPLE = [("Zoë Müller", "zoe@example.org"), ("Jörg Weiß", "joerg@example.org")]
LAYOUTS = {
    "plain": [["Name", "Email"], ["{name}", "{address}"]],
    "no header": [["{name}", "{address}"]],
    "no header, address first": [["7", "{address}", "{name}", "yes"]],
    "no header, names apart": [["{first}", "{last}", "{address}"]],
    "one cell": [["{name} <{address}>"]],
    "one cell, with a header": [["Spieler"], ["{name} <{address}>"]],
    "title": [
        ["Members"],
        ["Ask sec@example.org"],
        [],
        ["NAME", "E-MAIL"],
        ["{name}", "{address}"],
    ],
    "title, no header": [["Players"], [], ["{name}", "{address}"]],
    "German": [
        ["Nr.", "Name", "Vorname", "Adresse", "E-Mail-Adresse"],
        ["1", "{last}", "{first}", "Am Markt 1, Ulm", "{address}"],
    ],
    "numbered": [
        ["Member #", "Parent email", "Full Name", "Email"],
        ["7", "p@example.org", "{name}", "{address}"],
    ],
    "surname": [
        ["Name", "Surname", "Email"],
        ["", "", "", "FALSE"],
        ["{first}", "{last}", "{address}"],
    ],
    "with titles": [["Frau", "{name}", "{address}"]],
    "extra": [
        ["", "Team name", "last_name", "first_name", "e-mail"],
        ["", "Red", "{last}", "{first}", " {address} "],
    ],
}


def rows(layout):
    *head, pattern = LAYOUTS[layout]
    for name, address in PEOPLE:
        first, last = name.split()
        head += [
            [c.format(name=name, address=address, first=first, last=last) for c in pattern],
            [],
        ]
    return head


def workbook(*sheets):
    book, file = Workbook(), io.BytesIO()
    for content in sheets:
        sheet = book.create_sheet()
        for row in content:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def read(content):
    roster = examine_roster(content)
    assert roster.bad_rows == []
    return [(contact.name, contact.address) for contact in roster.people]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_way_of_saving_gives_the_same_players(layout):
    assert read(workbook([["Notes"]], rows(layout))) == PEOPLE
    for separator in ",;\t|":
        for encoding, end in (
            ("utf-8-sig", "\n"),
            ("utf-16", "\r\n"),
            ("cp1252", "\r\n"),
            ("mac_roman", "\r"),
            ("cp850", "\n"),
        ):
            lines = (
                separator.join(f'"{c}"' if separator in c else c for c in row)
                for row in rows(layout)
            )
            assert read(end.join(lines).encode(encoding)) == PEOPLE, (separator, encoding)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łukasz Żółć", "Małgorzata Wiśniewska"]),
        ("cp1251", ["Иван Петров", "Ольга Смирнова"]),
        ("cp1252", [*["Ada"] * 9000, "Jörg Weiß"]),
    ],
    ids=["Polish", "Russian", "one late umlaut"],
)
def test_names_in_other_code_pages_are_kept(encoding, names):
    text = "".join(f"{name};player.{n}@example.org\r\n" for n, name in enumerate(names))
    assert decoded(text.encode(encoding)) == text.replace("\r", "")


def test_a_line_from_a_mail_program_and_a_footnote():
    assert read("Zoë Müller <zoe@example.org>; Jörg Weiß <joerg@example.org>".encode()) == PEOPLE
    assert read(b"sep=;\nName;Mail\nAda;ada@example.org\nTotal: 1;") == [("Ada", "ada@example.org")]


@pytest.mark.parametrize("between", [", ", "; ", "\n"])
@pytest.mark.parametrize("names", [*permutations(['"Lee, Ada"', '"van Roe, Ben"', "Cy Poe"])])
def test_everyone_in_a_mail_programs_line_is_read(between, names):
    line = between.join(f"{name} <p{n}@example.org>" for n, name in enumerate(names))
    people = [(name.strip('"'), f"p{n}@example.org") for n, name in enumerate(names)]
    assert read(line.encode()) == people
    if between == "; ":  # Outlook needs no quotation marks.
        assert read(line.replace('"', "").encode()) == people


@pytest.mark.parametrize("between", [", ", "; "])
@pytest.mark.parametrize("bad", ["Ben Roe", "Ben Roe <ben.example.org>"])
@pytest.mark.parametrize("at", range(3))
def test_one_without_an_address_in_a_mail_programs_line_costs_nobody_else(between, bad, at):
    people = ["Ada <ada@example.org>", "Cy <cy@example.org>"]
    roster = examine_roster(between.join([*people[:at], bad, *people[at:]]).encode())
    assert [one.name for one in roster.people] == ["Ada", "Cy"]
    assert [row.who for row in roster.left_out] == ["Ben Roe"]


def test_bad_rows_are_named_as_the_spreadsheet_numbers_them():
    content = [
        ["Club"],
        [],
        ["Name", "Mail"],
        ["A\nda", "ada@example.org"],
        ["Ben", "ben.example.org"],
    ]
    content += [[], ["Cy", ""], ["Ada", "ADA@example.org"]]
    text = "\n".join(",".join(f'"{cell}"' for cell in row) for row in content).encode()
    for saved in (text, workbook(content)):
        assert list(map(str, examine_roster(saved).left_out)) == [
            "Row 5: “ben.example.org” is not an email address: it has no @.",
            "Row 7: There is no email address.",
            "Row 8: ADA@example.org is already in row 4.",
        ]


@pytest.mark.parametrize(
    ("content", "row"),
    [
        (b"Ada;ada(at)example.org\nBen;ben@example.org", "Row 1"),
        (b"Name;Mail\nBen;ben@example.org\nPlayer 7;", "Row 3"),
    ],
)
def test_a_bad_first_or_last_row_is_not_passed_over(content, row):
    (bad,) = examine_roster(content).bad_rows
    assert str(bad).startswith(row)


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"a@example.org\n" * 10_001, "more than 10,000 rows"),
        (b"x" * (5 * 2**20 + 1), "larger than 5 MB"),
        (b"", "no email address"),
        (b'Name,Mail,Note\nAda,ada@example.org,"new\nBen,ben@example.org,', "never closed"),
        (b"PK\x03\x04 broken", "save it as CSV or XLSX"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + b"\x00" * 500, "save it as CSV or XLSX"),
    ],
    ids=["rows", "bytes", "empty", "quote", "broken", "xls"],
)
def test_what_cannot_be_a_roster_is_refused(content, why):
    with pytest.raises(RefusedError, match=why):
        read(content)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Division;Language;Time zone", ["2;English;UTC", "1;de;Europe/Vienna"]),
        ("Liga;Sprache;Zeitzone", ["Liga 10;Englisch;utc", "Liga 2;Deutsch;Wien"]),
        ("Staffel;Locale;TZ", ["B;en-GB;UTC", "A;de_AT;europe/vienna"]),
    ],
)
def test_divisions_languages_and_zones_as_people_write_them(header, cells):
    text = (
        f"Name;Mail;Phone;{header}\nBen;b@example.org;1;{cells[0]}\nAda;a@example.org;2;{cells[1]}"
    )
    roster = examine_roster(text.encode())
    assert [(one.name, one.language, one.zone) for (one,) in roster.by_division().values()] == [
        ("Ada", "de", "Europe/Vienna"),
        ("Ben", "en", "UTC"),
    ]
    assert [one.heading for one in roster.columns if one.number not in roster.layout.roles] == [
        "Phone"
    ]


@pytest.mark.parametrize(
    "first", ["Ada Lee;", "Ada Lee", "Ada Lee;none", "Ada Lee;has no email", "Ada Lee;Mail fehlt"]
)
def test_a_first_row_without_an_address_is_not_dropped_silently(first):
    roster = examine_roster(f"{first}\nBen Roe;ben@example.org\nCy Doe;cy@example.org".encode())
    assert [(row.number, row.who[:7]) for row in roster.bad_rows] == [(1, "Ada Lee")]


def test_excels_spelling_of_a_line_break_is_no_part_of_a_name():
    assert read(workbook([["Ada_x000D_\nLee", "ada@example.org_x000D_"]])) == [
        ("Ada Lee", "ada@example.org")
    ]


@pytest.mark.parametrize("name", ["Callista Moor", "Omar Ismail", "Erna Alt (seit 1998)"])
def test_whoever_has_no_address_is_named_wherever_they_stand(name):
    others = "Ben Roe;ben@example.org\nCy Doe;cy@example.org"
    for text in (f"{name};\n{others}", f"{others}\n{name};", f"{name};by mail only\n{others}"):
        roster = examine_roster(text.encode())
        assert name in " ".join([*(row.who for row in roster.bad_rows), *roster.remarks])


@pytest.mark.parametrize(
    "names",
    [
        ["Bundesliga", "2. Bundesliga"],
        ["Premier", "Division 1", "Division 2"],
        ["Erste Liga", "Zweite Liga", "Dritte Liga", "Vierte Liga"],
    ],
)
def test_divisions_are_ranked_by_their_names_and_read_from_the_surest_column(names):
    rows = (f"p{n}@example.org;Tuesday;{name}" for n, name in enumerate(reversed(names)))
    assert (
        list(examine_roster("\n".join(["Mail;League;Division", *rows]).encode()).by_division())
        == names
    )


@pytest.mark.parametrize(
    ("header", "ada", "ben"),
    [
        ("Email,Notes", "owes club fees", "in hospital until May"),
        ("Email,Notes", "Owes club fees", "In hospital until May"),
        ("Email,Division,Language", "1,en", "1,de"),
        ("E-Mail,Ort", "Ulm", "Bonn"),
        ("Kontakt,Verein", "Meeple Ulm", "Spielkreis Bonn"),
        ("Email,Member", "yes", "no"),
        ("Courriel,Remarques", "Doit payer", "Malade"),
        ("Courriel,Remarques\n", "Doit payer", "Malade"),
        ("E-Mail (privat),Anmerkung\n", "Schuldet Beitrag", "Im Krankenhaus"),
    ],
)
def test_a_column_with_a_header_is_the_name_only_if_the_header_says_so(header, ada, ben):
    text = f"{header}\nada.lee@example.org,{ada}\nben@example.org,{ben}\n"
    for saved in (text.encode(), workbook([line.split(",") for line in text.splitlines()])):
        assert [one.name for one in examine_roster(saved).people] == ["Ada", "Ben"]


@pytest.mark.parametrize("encoding", CODE_PAGES)
def test_every_code_page_is_among_the_readings(encoding):
    name = "Иван" if encoding == "cp1251" else "Öhler"
    content = f"Name;Mail\r\n{name};o@example.org\r\nBen;b@example.org\r\n".encode(encoding)
    roster = examine_roster(content)
    assert roster.readings[encoding] == [name]
    assert roster.readings[roster.encoding] == [roster.people[0].name]
    told = examine_roster(content, encoding)
    assert (told.people[0].name, told.readings) == (name, {})


def test_only_accents_that_would_be_stored_are_in_doubt():
    def is_in_doubt(text, encoding="cp850"):
        return bool(examine_roster(text.encode(encoding)).readings)

    assert not is_in_doubt("Name;Mail;Straße\nAda;a@example.org;Mühlweg 1")
    assert not is_in_doubt("Name;Mail\nÖhler;a@example.org", "utf-8")
    assert not is_in_doubt("Name;Mail\nÖhler;a@example.org", "utf-16")
    assert is_in_doubt("Name;Mail\nTomás;a@example.org")  # Its á is a blank in cp1252.
    assert is_in_doubt("Name;Mail;Liga\nAda;a@example.org;Süd")
    assert is_in_doubt("Ada <a@example.org>; Jörg <j@example.org>")
