"""Reading the forms that set a league up."""

import csv
import io
from collections.abc import Sequence
from datetime import date

from flask import request

from pbem.language import _
from pbem.leagues.roster import read_roster
from pbem.leagues.sheets import LARGEST_FILE
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact
from pbem.store.errors import RefusedError
from pbem.store.times import parse_day

_NUMBERS = ("table", "division", "misses", "up_and_down", "at_once", "days", "break_days")


def typed_terms() -> SeasonTerms:
    form = request.form
    numbers = {name: typed_number(name) for name in _NUMBERS if form.get(name, "").strip()}
    if "table" in numbers:
        numbers["seats_per_match"] = numbers.pop("table")
    terms = SeasonTerms(
        game=form.get("game", ""),
        double="double" in form,
        weekends="weekends" in form,
        vacation="no_vacation" not in form,
        clock=form.get("clock") or SeasonTerms.clock,
        last_day=form.get("last_day", "").strip() or None,
        **numbers,
    )
    return SeasonTerms(**terms.stored())


def typed_number(name: str) -> int:
    text = request.form.get(name, "").strip()
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise RefusedError(_("“%(text)s” is not a whole number.", text=text[:20]))
    return int(text)


def typed_day(name: str) -> date | None:
    return parse_day(text) if (text := request.form.get(name, "").strip()) else None


def typed_roster() -> list[Contact]:
    """From the file if there is one, else from the box."""
    upload = request.files.get("file")
    content = upload.read(LARGEST_FILE + 1) if upload else request.form.get("roster", "").encode()
    return read_roster(content) if upload or content.strip() else []


def roster_text(roster: Sequence[Contact]) -> str:
    """What the box holds after a preview, so that a file need not be chosen again."""
    text = io.StringIO()
    rows = ((contact.name, contact.address) for contact in roster)
    csv.writer(text, lineterminator="\n").writerows([("Name", "Email"), *rows] if roster else [])
    return text.getvalue()
