"""The page of a match, for a seat or for a spectator."""

import json
from urllib.parse import urlencode

from flask import Response, render_template, request, url_for

from pbem.display.banners import seat_banner, spectator_banner
from pbem.display.offers import Menu
from pbem.display.perspective import Perspective, match_title
from pbem.display.planning import plan_offers, plan_report
from pbem.display.scoreboard import scoreboard
from pbem.display.story import story_since
from pbem.display.times import clock_statement
from pbem.gamekit.dice import seed_hash
from pbem.language import _
from pbem.matches import reports
from pbem.matches.access import SeatAccess, seat_token
from pbem.matches.chat import chat_messages
from pbem.matches.context import MatchContext
from pbem.matches.invitations import guest_name, has_opponents_left, has_rematch
from pbem.matches.listing import current_seats
from pbem.matches.plans import Plan
from pbem.matches.timing import Timer, may_give
from pbem.store.errors import RefusedError
from pbem.store.tables import MatchStatus
from pbem.store.tokens import Purpose
from pbem.web.boards import Picks, Tapping, board_svg
from pbem.web.context import current_player, query_number, seat_url, site

_NONE = -1
_CHAT_MESSAGES_SHOWN = 100


def seat_page(
    access: SeatAccess,
    moved: int | None = None,
    outdated: int | None = None,
    error: str | None = None,
) -> str:
    """`moved` is the step just answered, and `outdated` the one that an old link was for."""
    match, seat = access.match, access.seat
    if match.row.started_at is None:
        invitation = seat_token(site(), access.player, seat, Purpose.INVITATION)
        return render_template(
            "pages/lobby.html",
            match=match,
            reader=access.player,
            guest_name=guest_name,
            invitation=invitation,
        )
    moved = _step_in_query("moved") if moved is None else moved
    outdated = _step_in_query("outdated") if outdated is None else outdated
    token = seat_token(site(), access.player, seat)
    here = url_for("seats.show", token=token)

    def pick_url(picks: Picks) -> str:
        return f"{here}?{urlencode([('pick', pick) for pick in picks])}#picked"

    perspective = Perspective.of(match, seat.number)
    tapping = Tapping.of(perspective, request.args.getlist("pick"), pick_url)
    shared = _shared(match, seat.number, access.player.zone)
    since = next(step for step in (outdated, moved, seat.seen_step) if step is not None)
    turn = match.turns.get(seat.number)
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
        news=story_since(match, seat.number, since),
        outdated=outdated is not None,
        error=error,
        already_made=moved is not None and outdated is not None,
        has_rematch=has_rematch(match),
        offers_rematch=not match.running and has_opponents_left(match, seat),
        **_between_turns(access, perspective),
        onward=moved is not None and not match.pending_turn(seat) and _onward(access),
        record_url=url_for("seats.record", token=token),
        history_url=url_for("seats.history", token=token),
        story_url=url_for("seats.story", token=token),
    )


def spectator_page(match: MatchContext) -> str:
    perspective, visitor = Perspective.of(match, None), current_player()
    return render_template(
        "pages/match.html",
        **_shared(match, None, visitor.zone if visitor else "UTC"),
        perspective=perspective,
        board=board_svg(perspective),
        banner=spectator_banner(match),
        record_url=url_for("public.record", key=match.row.spectator_key),
        history_url=url_for("public.history", key=match.row.spectator_key),
        story_url=url_for("public.story", key=match.row.spectator_key),
    )


def record_download(match: MatchContext) -> Response:
    if match.row.status != MatchStatus.OVER:
        raise RefusedError(
            _("The record shows every hidden card, so you get it when the match is over.")
        )
    name = f"{match.row.game}-{match.id}.json"
    return Response(
        json.dumps(reports.record(match)) + "\n",
        mimetype="application/json",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _shared(match: MatchContext, number: int | None, zone: str) -> dict[str, object]:
    return {
        "match": match,
        "title": match_title(match, number),
        "scoreboard": scoreboard(match, number),
        "zone": zone,
        "seed_hash": seed_hash(match.row.seed),
        "seed": None if match.running else match.row.seed,
    }


def _between_turns(access: SeatAccess, perspective: Perspective) -> dict[str, object]:
    match, seat, turn = access.match, access.seat, access.match.pending_turn(access.seat)
    may_plan = match.running and not seat.leave_order and not turn
    timer = Timer.of(match, turn) if turn and turn.started_at else None
    return {
        "may_plan": may_plan,
        "planned": perspective.recited(Plan.of(seat).waiting),
        "plan_report": plan_report(seat, perspective) if match.running else [],
        "plan_offers": plan_offers(match, seat, perspective) if may_plan else [],
        "timer": timer,
        "statement": timer and clock_statement(timer, match.now),
        "giftable": {
            n: other.id for n, other in match.turns.items() if may_give(match, seat, other)
        },
        "chat_messages": chat_messages(match, access.player, _CHAT_MESSAGES_SHOWN),
        "away_url": url_for("away.show", token=site().signer.sign(Purpose.AWAY, access.player)),
    }


def _onward(access: SeatAccess) -> dict[str, str]:
    """Only for the account's own holder: a seat link opens no other seat."""
    player, match = current_player(), access.match
    if player is None or player.id != access.player.id:
        return {"kind": "sign-in"}
    for other, seat in current_seats(match.session, player.id, match.now)[:1]:
        if other.pending_turn(seat):
            return {
                "kind": "next",
                "title": match_title(other, seat.number),
                "url": seat_url(player, seat),
            }
    return {"kind": "none"}


def _step_in_query(name: str) -> int | None:
    step = query_number(name, _NONE)
    return None if step == _NONE else step
