"""Checking a game on a throwaway site. The longest mail is a late one that must tell everything."""

import tempfile
from contextlib import closing

from sqlmodel import select

from pbem.checking.trial import Trial, expect
from pbem.db.tables import Notice, Via
from pbem.drawing.png import to_png
from pbem.gamekit.playouts import Playout
from pbem.mail.letters.composing import write
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.layout import as_html
from pbem.matches import flow
from pbem.matches.seat_links import seat_token
from pbem.matches.starting import begin_as_seated, create_match
from pbem.matches.terms import DEFAULT_CLOCK, ClockTerms, Terms
from pbem.players.contacts import Contact, enrol
from pbem.settings import load_settings
from pbem.site import Site, open_site
from pbem.text.plain import LONGEST_NAME
from pbem.web import create_app

MOST_HTML = 80_000
"""Gmail clips at about 102 KB."""
LARGEST_PICTURE = 150_000
_BASE_URL = "https://play.example.org"


def mail_stays_small(trial: Trial) -> None:
    game, match = trial.game, trial.matches[0]
    if trial.players != game.player_counts[-1]:
        return
    steps = [step for step, state in enumerate(match.states) if _choices(trial, state) > 1]
    late = [step for step in steps if step >= len(match.log) * 3 // 4] or steps[-1:]
    fullest = [
        max(some, key=lambda step: _choices(trial, match.states[step]))
        for some in (steps, late)
        if some
    ]
    with tempfile.TemporaryDirectory() as data:
        site = open_site(load_settings({"PBEM_DATA": data, "PBEM_BASE_URL": _BASE_URL}))
        with closing(site.db):
            for step in dict.fromkeys(fullest):
                trial.look_at(match, step)
                _check_at(site, match, step)
    last = trial.look_at(match, len(match.log))
    size = len(to_png(game.scene(game.view(last, 1), trial.voice(1))))
    expect(
        size < LARGEST_PICTURE, f"the last picture has {size} bytes, and may have {LARGEST_PICTURE}"
    )


def _choices(trial: Trial, state: object) -> int:
    """Return how many moves there are to choose from, in a position that a match can stand at."""
    game, waiting = trial.game, trial.game.waiting(state)
    is_half_sealed = game.sealed(state) and len(waiting) < trial.players
    return 0 if is_half_sealed or not waiting else len(game.legal(state, min(waiting)))


def _check_at(site: Site, played: Playout, step: int) -> None:
    game = played.game
    names = [f"P{number}".ljust(LONGEST_NAME, "w") for number in range(played.players)]
    with site.db.writing() as session:
        players = [enrol(session, Contact(f"{name}@example.org", name)) for name in names]
        terms = Terms(game.key, ClockTerms.parse(DEFAULT_CLOCK), variant=game.variant)
        match = create_match(site, session, terms, players, None)
        for entry in played.log[:step]:
            flow.append(match, entry, Via.CHANCE if "chance" in entry else Via.FORM)
        begin_as_seated(match)
        seat = match.seat(match.awaited[0])
        token = seat_token(site, players[seat.number - 1], seat)
    with site.db.reading() as session:
        notice = session.exec(select(Notice).where(Notice.seat_id == seat.id)).one()
        mail = write(LetterContext(site, session, notice, _BASE_URL, site.now()))
    assert mail is not None
    size = len(as_html(mail.letter).encode())
    expect(size < MOST_HTML, f"a turn's mail has {size} bytes of HTML, and may have {MOST_HTML}")
    pages = (
        f"/rules/{game.key}",
        *([f"/learn/{game.key}"] if game.lesson else []),
        f"/s/{token}",
        f"/s/{token}/history",
        f"/watch/{match.row.spectator_key}",
    )
    browser = create_app(site).test_client()
    for path in pages:
        expect(
            browser.get(path).status_code == 200,
            f"the page {path.split('/1-')[0]} fails, as logged above",
        )
