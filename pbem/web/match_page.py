"""The page of a match, for a seat or for a spectator."""

import json
from urllib.parse import urlencode

from flask import Response, render_template, request, url_for

from pbem.display.banners import seat_banner, spectator_banner
from pbem.display.offers import Menu
from pbem.display.perspective import Perspective, match_title
from pbem.display.planning import plan_offers, plan_report
from pbem.display.standings import standings
from pbem.display.story import Story
from pbem.display.times import clock_statement
from pbem.games.dice import seed_hash
from pbem.language import _
from pbem.matches import reports
from pbem.matches.access import Access, seat_token
from pbem.matches.invitations import guest_name, has_opponents_left, has_rematch
from pbem.matches.listing import current_seats
from pbem.matches.plans import Plan
from pbem.matches.table import Table
from pbem.matches.talk import remarks
from pbem.matches.timing import Timer, may_give, needs_player
from pbem.store.errors import RefusedError
from pbem.store.tables import Status
from pbem.store.tokens import Purpose
from pbem.web.boards import Picks, Tapping, board_svg
from pbem.web.context import current_player, number_in, seat_url, site

_NONE = -1
_REMARKS_SHOWN = 100


def seat_page(
    access: Access, moved: int | None = None, outdated: int | None = None, error: str | None = None
) -> str:
    """`moved` is the step just answered, and `outdated` the one that an old link was for."""
    table, seat = access.table, access.seat
    if table.match.started_at is None:
        invitation = seat_token(site(), access.player, seat, Purpose.INVITATION)
        return render_template(
            "pages/lobby.html", table=table, guest_name=guest_name, invitation=invitation
        )
    moved = _step_in_query("moved") if moved is None else moved
    outdated = _step_in_query("outdated") if outdated is None else outdated
    token = seat_token(site(), access.player, seat)
    here = url_for("seats.show", token=token)

    def pick_url(picks: Picks) -> str:
        return f"{here}?{urlencode([('pick', pick) for pick in picks])}#picked"

    perspective = Perspective.of(table, seat.number)
    tapping = Tapping.of(perspective, request.args.getlist("pick"), pick_url)
    shared = _shared(table, seat.number, access.player.zone)
    since = next(step for step in (outdated, moved, seat.seen_step) if step is not None)
    turn = table.turns.get(seat.number)
    return render_template(
        "pages/seat.html",
        **shared,
        seat=seat,
        reader=access.player,
        token=token,
        here=here,
        pick_url=pick_url,
        perspective=perspective,
        board=board_svg(perspective, tapping.links, tapping.picks),
        tapping=tapping,
        menu=Menu.of(perspective),
        sealed_move=turn and turn.sealed_move,
        banner=seat_banner(access, perspective, moved is not None),
        since=since,
        outdated=outdated is not None,
        error=error,
        already_made=moved is not None and outdated is not None,
        has_rematch=has_rematch(table),
        offers_rematch=not table.running and has_opponents_left(table, seat),
        **_between_turns(access, perspective),
        onward=moved is not None and not (turn and needs_player(turn)) and _onward(access),
        record_url=url_for("seats.record", token=token),
        history_url=url_for("seats.history", token=token),
    )


def spectator_page(table: Table) -> str:
    perspective, visitor = Perspective.of(table, None), current_player()
    return render_template(
        "pages/match.html",
        **_shared(table, None, visitor.zone if visitor else "UTC"),
        perspective=perspective,
        board=board_svg(perspective),
        banner=spectator_banner(table),
        record_url=url_for("public.record", key=table.match.spectator_key),
        history_url=url_for("public.history", key=table.match.spectator_key),
    )


def record_download(table: Table) -> Response:
    if table.match.status != Status.OVER:
        raise RefusedError(
            _("The record shows every hidden card, so you get it when the match is over.")
        )
    name = f"{table.match.game}-{table.match.id}.json"
    return Response(
        json.dumps(reports.record(table)) + "\n",
        mimetype="application/json",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _shared(table: Table, number: int | None, zone: str) -> dict[str, object]:
    return {
        "table": table,
        "title": match_title(table, number),
        "story": Story.of(table, number),
        "standings": standings(table, number),
        "zone": zone,
        "seed_hash": seed_hash(table.match.seed),
        "seed": None if table.running else table.match.seed,
    }


def _between_turns(access: Access, perspective: Perspective) -> dict[str, object]:
    table, seat, turn = access.table, access.seat, access.table.turns.get(access.seat.number)
    on_the_move = turn is not None and needs_player(turn)
    may_plan = table.running and not seat.left and not on_the_move
    timer = Timer.of(table, turn) if turn and on_the_move and turn.started_at else None
    return {
        "may_plan": may_plan,
        "planned": perspective.recited(Plan.of(seat).waiting),
        "plan_report": plan_report(seat, perspective) if table.running else [],
        "plan_offers": plan_offers(table, seat, perspective) if may_plan else [],
        "timer": timer,
        "statement": timer and clock_statement(timer, table.now),
        "giftable": {
            n: other.id for n, other in table.turns.items() if may_give(table, seat, other)
        },
        "remarks": remarks(table, access.player, _REMARKS_SHOWN),
        "away_url": url_for("away.show", token=site().signer.sign(Purpose.AWAY, access.player)),
    }


def _onward(access: Access) -> dict[str, str]:
    """Only for the account's own holder: a seat link opens no other seat."""
    player, table = current_player(), access.table
    if player is None or player.id != access.player.id:
        return {"kind": "sign-in"}
    for other, seat in current_seats(table.session, player.id, table.now)[:1]:
        if (turn := other.turns.get(seat.number)) and needs_player(turn):
            return {
                "kind": "next",
                "title": match_title(other, seat.number),
                "url": seat_url(player, seat),
            }
    return {"kind": "none"}


def _step_in_query(name: str) -> int | None:
    step = number_in(name, _NONE)
    return None if step == _NONE else step
