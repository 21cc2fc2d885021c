"""What the costliest inputs cost: at a tenth of their limit, at it, and just beyond it."""

import gzip
import logging
import multiprocessing
import resource
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from pbem.cli import http_server
from pbem.cli.listener import LARGEST_HEADERS, listen
from pbem.db.archive import read_archive
from pbem.errors import RefusedError
from pbem.leagues.rosters.people import MOST_ADDRESS_TEXT, MOST_FOREIGN_TEXT, examine_roster
from pbem.leagues.rosters.sheets import LARGEST_FILE, MOST_CELLS, MOST_LINES, MOST_ROWS
from pbem.leagues.rosters.workbooks import LARGEST_UNPACKED, MOST_ELEMENTS, MOST_ROWS_VISITED
from pbem.mail.incoming.receiving import receive
from pbem.mail.incoming.reports import Kind
from pbem.players.contacts import LONGEST_PASTE
from pbem.replies.quotes import LONGEST_REPLY
from pbem.text import raw_mail as limits
from pbem.text.raw_mail import LARGEST_MAIL, LONGEST_TEXT
from pbem.web.forms import LONGEST_FIELD
from pbem.web.guards import (
    LARGEST_REQUEST,
    LARGEST_UPLOAD,
    LONGEST_PART_HEADERS,
    MOST_ESCAPES,
    MOST_FIELDS,
)
from scripts.bench.tools import real_world
from tests.support.large_inputs import many_parts, nested_parts, raw_mail, raw_workbook, text_cell
from tests.support.mail import running_smtp_server

MOST_MEMORY = 2 * 10**9
MOST_SECONDS = 10
ACCENTS = "\u0315\u0300"  # Out of order, so that normalising must sort them.
_FORM = "application/x-www-form-urlencoded"
_ADA = f"<row>{text_cell('ada@example.org')}</row>"
_DAEMON = "From: mailer-daemon@example.org\n"


@dataclass(frozen=True)
class Case:
    name: str
    limit: int
    make: Callable[[int], object]
    """The input of a size, in the limit's unit."""
    read: Callable[[object], object]
    starts_threads: bool = False


def at_their_limits(only=""):
    print(f"\nCPU seconds for one input. Each run has {MOST_SECONDS} s and 2 GB.")
    print(f"{'':46}{'limit':>11}{'a tenth':>9}{'at it':>8}{'beyond':>8}  answer at it; beyond")
    with ExitStack() as stack:
        with running_smtp_server() as smtp:  # Its thread must be gone before anything forks.
            world = stack.enter_context(real_world(smtp))
            mails = _mails(world)
        for case in (*_forms(world), *_requests(world), *mails, *_rosters(), *_backups(world)):
            if only not in case.name:
                continue
            _warm_up(world, case)
            # A little under, to leave room for what stands around the repeated piece.
            sizes = case.limit // 10, case.limit - case.limit // 50, case.limit * 21 // 20 + 1
            (tenth, _), (at, answer), (beyond, refusal) = (_capped(case, n) for n in sizes)
            times = f"{tenth:9.3f}{at:8.3f}{beyond:8.3f}"
            print(f"{case.name:46}{case.limit:11,}{times}  {answer}; {refusal}", flush=True)


def _warm_up(world, case):
    """Load what is loaded only once, and leave no connection for a child to share."""
    logging.disable()
    if case.starts_threads:  # Only a child may, as this process has yet to fork.
        world.browser().open("/")
    else:
        with suppress(RefusedError):
            case.read(case.make(1))
    logging.disable(logging.NOTSET)
    world.site.db.close()


def _capped(case, size):
    """Return the seconds and the answer, from a child that cannot take the machine with it."""
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    child = context.Process(target=_measure, args=(case, size, results))
    child.start()
    child.join(MOST_SECONDS)
    child.kill()
    child.join()
    return (float("inf"), "STOPPED") if results.empty() else results.get()


def _measure(case, size, results):
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    logging.disable()
    made = case.make(size)
    began = time.process_time()
    try:
        answer = case.read(made)
    except RefusedError:
        answer = "refused"
    results.put((time.process_time() - began, str(answer)))


def _fill(piece, size):
    return piece * (size // len(piece))


def _forms(world):
    match = world.start("Ada", "Ben", game="conquest")
    seat, host = match.seat_url("Ben"), world.signed_in("Ada")
    common = {"csrf": host.open("/matches/new").value("csrf"), "step": match.step}

    def field(name, limit, url, key, make, **others):
        def read(text):
            return host.post(url, {**common, **others, key: text}).status

        return Case(name, limit, make, read)

    def body(name, limit, url, make, kind=_FORM):
        def read(data):
            return host.client.post(host.base_url + url, data=data, content_type=kind).status_code

        return Case(name, limit, make, read)

    def accents(n):
        return "a" + _fill(ACCENTS, n)

    def upload(n):
        content = _fill("\r\n-", n)
        return f'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n{content}\r\n--b--\r\n'

    def part_headers(n):
        start = 'Content-Disposition: form-data; name="file"'
        part = f"--b\r\n{start}{_fill('; a=b', n - len(start) - 6)}\r\n\r\n\r\n"
        return part * (MOST_FIELDS - 1) + "--b--\r\n"

    def plan(name, make):
        return field(f"plan: {name}", LONGEST_FIELD, f"{seat}/plan", "plan", make)

    def friends(name, make):
        return field(f"friends: {name}", LONGEST_PASTE, "/matches/new", "friends", make)

    return [
        field("table talk: accents", LONGEST_FIELD, f"{seat}/say", "text", accents),
        field("address: accents", LONGEST_FIELD, "/sign-in", "address", lambda n: accents(n) + "@"),
        plan("accents", accents),
        plan("nested brackets", lambda n: _fill(f"stop {'(' * 60}{'1)' * 60},", n)),
        plan("100 long moves", lambda n: _fill(f"place 1 {'peru ' * 18},", n)),
        plan("commas", lambda n: _fill(",", n)),
        friends("line breaks", lambda n: _fill("\n", n)),
        friends("one word", lambda n: _fill("a", n)),
        friends("blanks after a name", lambda n: f'"a"{_fill(" ", n)}b c@example.org'),
        body("form: fields", MOST_FIELDS, "/leagues/new", lambda n: "a=&" * n),
        body("form: escapes", MOST_ESCAPES, "/leagues/new", lambda n: "a=" + "%41" * n),
        body(
            "form: an upload",
            LARGEST_UPLOAD,
            "/leagues/new",
            upload,
            "multipart/form-data; boundary=b",
        ),
        body(
            "form: each part's headers",
            LONGEST_PART_HEADERS,
            "/leagues/new",
            part_headers,
            "multipart/form-data; boundary=b",
        ),
        body("API: nested JSON", LARGEST_REQUEST, "/api/v1/matches/a/moves", "[".__mul__, "a/b"),
    ]


def _requests(world):
    def read(request):
        listener = listen("127.0.0.1", 0)
        with (
            http_server.serving(world.app, listener),
            socket.create_connection(listener.getsockname()) as connection,
        ):
            with suppress(ConnectionError):  # It may be refused before it has all been sent.
                connection.sendall(f"{request}\r\n\r\n".encode())
            return connection.recv(100)[9:12].decode() or "closed"

    def head(name, make):
        return Case(f"request: {name}", LARGEST_HEADERS, make, read, starts_threads=True)

    def chunks(name, make):
        def request(n):
            return f"POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n{make(n)}"

        return Case(
            f"request: {name}", http_server.LARGEST_BODY, request, read, starts_threads=True
        )

    get = "GET / HTTP/1.1\r\nHost: a\r\n"
    return [
        head("a broken first line", lambda n: f"GET a://{'1' * n} x"),
        head("a broken header", lambda n: f"{get}A:{' ' * n}\x01"),
        head("blanks in headers", lambda n: get + _fill(f"A:{' ' * 990}b\r\n", n).strip()),
        head("languages", lambda n: f"{get}Accept-Language: {_fill('a;q=0.1,', n)}"),
        head("cookies", lambda n: get + "Cookie: " + _fill('pbem="a;', n)),
        head("a query", lambda n: f"GET /?{_fill('lang=a&', n)} HTTP/1.0"),
        head("a link", lambda n: f"GET /s/{_fill('1-', n)} HTTP/1.0"),
        chunks("a long line between chunks", lambda n: "x" * n),
        chunks("a long trailer", lambda n: "0\r\n" + "a" * n),
        chunks("a chunk's broken extensions", lambda n: f"1{_fill(';a', n)}\x01"),
        chunks("tiny chunks", lambda n: _fill("1\r\na\r\n", n) + "0"),
    ]


def _mails(world):
    world.start("Cy", "Di", game="conquest")
    to = world.mail("Cy").message["Reply-To"]

    def read(raw):
        reading = receive(world.site, raw)
        return (
            "refused" if reading.kind is Kind.UNKNOWN else "cut" * reading.reply.was_cut or "read"
        )

    def mail(name, limit, make):
        return Case(f"mail: {name}", limit, make, read)

    def text(name, piece, limit=LONGEST_REPLY, kind="text/plain; charset=utf-8"):
        return mail(name, limit, lambda n: raw_mail(to, _fill(piece, n), kind))

    def html(name, piece):
        return text(f"HTML, {name}", piece, LONGEST_TEXT, "text/html")

    def bounce(name, limit, make):
        return mail(name, limit, lambda n: raw_mail(to, "550", headers=_DAEMON + make(n)))

    deepest, report, kind = limits.MOST_CONTAINERS, "message/delivery-status", "Content-Type: ä\n"
    parameters = 'Content-Type: text/plain; a="' + ";" * 900 + "\n\nä\n"
    return [
        text(
            "a chatty letter", "Well, we saw the lake, then the old town, and it rained all day.\n"
        ),
        text("phrases of one letter", "z," * 100 + "we are not here\n"),
        text("talk in misspelt names", "brasil argentine ukrain sibiria and so on, hm.\n"),
        text("plans of misspelt names", "next brasil argentine ukrain sibiria kongo egipt.\n"),
        text("guesses in clauses", "brasil attacs peru, all to ukrain, 2 on kongo, egipt too\n"),
        text("dates and times", "2000 1:11 " * 99 + "\n"),
        text("accents", "a" + ACCENTS * 499 + "\n", LONGEST_TEXT),
        text("days", "Ben away to tea to lunch to dinner to work to London to Paris to Rome.\n"),
        text("short lines", "a \n", LONGEST_TEXT),
        text("words", "a " * 400 + "\n", LARGEST_MAIL),
        text("punycode", "a", LARGEST_MAIL, "text/plain; charset=punycode"),
        html("unfinished tags", "<a "),
        html("unfinished comments", "<!--"),
        html("tags", "<b>a"),
        mail(
            "parameters",
            LARGEST_MAIL,
            lambda n: raw_mail(to, "hello", 'text/plain; a="' + _fill(";", n)),
        ),
        mail("parts, with parameters", limits.MOST_PARTS, lambda n: many_parts(to, n, parameters)),
        mail("lines, nested", limits.MOST_LINES, lambda n: nested_parts(to, deepest, "a\n" * n)),
        mail("empty parts", limits.MOST_DIVIDERS, lambda n: raw_mail(to, "\n" * n, report)),
        mail(
            "a header on each line",
            limits.MOST_LINES,
            lambda n: raw_mail(to, "", headers=kind * n),
        ),
        mail(
            "one header",
            LARGEST_MAIL,
            lambda n: raw_mail(to, "", headers=f"A: {_fill('ä', n // 2)}\n"),
        ),
        bounce("headers", limits.MOST_HEADERS, lambda n: "".join(f"A{k}: b\n" for k in range(n))),
        bounce(
            "long headers",
            limits.MOST_HEADER_TEXT,
            lambda n: _fill(f"From: {'owner-' * 800}\n", n),
        ),
        bounce(
            "encoded words",
            limits.MOST_ENCODED_WORDS,
            lambda n: "".join(f"A{k % 100}: =?x{k}?q?=E4?=\n" for k in range(n)),
        ),
    ]


def _rosters():
    def roster(name, limit, make):
        return Case(name, limit, make, lambda file: f"{len(examine_roster(file).people):,} read")

    def csv(name, limit, make):
        return roster(f"CSV: {name}", limit, lambda n: make(n).encode())

    def xlsx(name, limit, make):
        return roster(f"XLSX: {name}", limit, make)

    def people(count, rest="", domain="example.org"):
        return "".join(f"Zoë Lee{n},p{n}@{domain}{rest}\n" for n in range(count))

    def sheet(count, columns):
        cell = '<c t="s"><v>{}</v></c>'.format
        rows = (f"<row>{cell(n)}{cell(count) * (columns - 1)}</row>" for n in range(count))
        strings = (*(f"p{n}@example.org" for n in range(count)), "Ada")
        return raw_workbook("".join(rows), "".join(f"<si><t>{text}</t></si>" for text in strings))

    def far_columns(count):
        row = "<row>{}<c r='XFD1'><v>1</v></c></row>".format
        return raw_workbook("".join(row(text_cell(f"p{n}@example.org")) for n in range(count)))

    far_row = _ADA + "<row r='{}'><c><v>1</v></c></row>"
    attribute = "a{:07}=''".format
    long_domain = "ä" * 40 + "." + "ö" * 40 + ".example.org"
    return [
        csv("people", MOST_ROWS, people),
        csv("cells", MOST_CELLS, lambda n: people(n // 100, ",x" * 98)),
        csv("empty lines", MOST_LINES, lambda n: "a@example.org" + "\n" * n),
        csv("accents", LARGEST_FILE, lambda n: people(n // 1950, ",a" + ACCENTS * 480)),
        csv("long foreign domains", MOST_FOREIGN_TEXT, lambda n: people(n // 93, "", long_domain)),
        csv("long addresses", MOST_ADDRESS_TEXT, lambda n: people(n // 200, "", "a." * 95 + "org")),
        csv(
            "long leftovers",
            MOST_ADDRESS_TEXT,
            lambda n: ("a@b.de" + " ;" * 497 + "x\n") * (n // 1500),
        ),
        csv("rows of addresses", MOST_ROWS * 2, lambda n: ("a@b.de " * 100 + "\n") * (n // 100)),
        xlsx("people", MOST_ROWS, lambda n: sheet(n, 2)),
        xlsx("cells", MOST_ELEMENTS, lambda n: sheet(n // 53, 25)),
        xlsx("a far row", MOST_ROWS_VISITED, lambda n: raw_workbook(far_row.format(n + 1))),
        xlsx("a far column", MOST_ROWS, far_columns),
        xlsx("empty strings", MOST_ELEMENTS, lambda n: raw_workbook(_ADA, "<si/>" * n)),
        xlsx(
            "formatted text",
            MOST_ELEMENTS,
            lambda n: raw_workbook(_ADA + f"<row><c t='inlineStr'><is>{'<r/>' * n}</is></c></row>"),
        ),
        xlsx("sheets", MOST_ELEMENTS // 20, lambda n: raw_workbook("", sheets=n // 2 + 1)),
        xlsx("one sheet, many times", 100, lambda n: raw_workbook("<row/>" * 2500, sheets=n)),
        xlsx(
            "blank rows",
            MOST_ELEMENTS,
            lambda n: raw_workbook(_ADA + "<row><c t='str'><v> </v></c></row>" * (n // 3)),
        ),
        xlsx(
            "attributes",
            LARGEST_UNPACKED,
            lambda n: raw_workbook(f"{_ADA}<row {' '.join(map(attribute, range(n // 12)))}/>"),
        ),
        xlsx("empty rows", MOST_ELEMENTS, lambda n: raw_workbook(_ADA + "<row/>" * n)),
        xlsx("one long tag", LARGEST_UNPACKED, lambda n: raw_workbook(_ADA, f"<a b='{'c' * n}'/>")),
    ]


def _backups(world):
    path = world.site.settings.data / "not-a-backup"

    def make(size):
        path.write_bytes(gzip.compress(b"[" * size, 1))
        return path

    return [Case("restore: some other file", 10**8, make, read_archive)]
