"""The pages that show a match, to a seat or to a spectator: as it stands, and its past."""

import json
from urllib.parse import urlencode

from flask import abort, render_template, request, url_for

from pbem.db.tables import MatchStatus
from pbem.db.tokens import Purpose
from pbem.display.history import frames
from pbem.display.league_results import (
    absence_warning,
    league_link_text,
    result_remarks,
    successor_key,
)
from pbem.display.match_names import match_title
from pbem.display.menus import Menu
from pbem.display.perspective import Perspective
from pbem.display.planning import plan_buttons, plan_report
from pbem.display.review import review
from pbem.display.scoreboard import scoreboard, seat_banner, spectator_banner
from pbem.display.story import Story, last_round_step
from pbem.display.times import Reader, clock_statement
from pbem.errors import RefusedError
from pbem.gamekit.dice import seed_hash
from pbem.gamekit.moves import Move
from pbem.language import _
from pbem.matches import exports
from pbem.matches.chat import chat_messages
from pbem.matches.clocks import Timer, may_give_a_day
from pbem.matches.context import MatchContext
from pbem.matches.plans import Plan, may_plan, plan_draft, sealed_move
from pbem.matches.seat_links import SeatAccess, seat_token
from pbem.web.cookies import current_player
from pbem.web.current import query_number, site
from pbem.web.matches.boards import Board
from pbem.web.matches.draft_screen import Screen
from pbem.web.matches.other_matches import next_match, rematch_state, remember_seat
from pbem.web.responses import Page, download

_CHAT_MESSAGES_SHOWN = 100


def seat_page(
    access: SeatAccess,
    moved: int | None = None,
    outdated: int | None = None,
    linked_move: Move | None = None,
) -> str:
    """Return a seat's page.

    `moved` is the step just answered, and `outdated` the one that an old link was for. A
    `linked_move` is shown as a draft, to be confirmed.
    """
    match, seat = access.match, access.seat
    remember_seat(access)
    if match.row.started_at is None:
        invitation = seat_token(site(), access.player, seat, Purpose.INVITATION)
        return render_template(
            "pages/lobby.html",
            match=match,
            reader=access.player,
            invitation=invitation,
        )
    moved = _step_in_query("moved") if moved is None else moved
    outdated = _step_in_query("outdated") if outdated is None else outdated
    token = seat_token(site(), access.player, seat)
    here = url_for("seats.show", token=token)
    screen, sealed = Screen.of(match, seat, here, linked_move), sealed_move(match, seat)
    own = {"seat": seat, "reader": access.player, "token": token, "here": here, "screen": screen}
    if screen.is_begun:
        return render_template(
            "pages/draft.html",
            **own,
            match=match,
            title=match_title(match, seat.number),
            board=screen.board(),
            sealed_move=sealed,
            replaces=sealed and Perspective.of(match, seat.number).explain(sealed),
            # A move link makes its own move, and any other goes by the seat's.
            confirm_url=request.script_root + request.path if linked_move else here,
        )
    perspective = screen.taps.perspective
    since = next(step for step in (outdated, moved, seat.seen_step) if step is not None)
    is_waiting, news = not match.pending_turn(seat), Story(match, seat.number, since)
    if is_waiting:
        board = Board.to_watch(
            perspective, match.running, match.game.choices(sealed) if sealed else ()
        )
    else:
        board = screen.board(has_news=bool(news.glance))
    return render_template(
        "pages/seat.html",
        **own,
        **_match_values(match, seat.number, access.player),
        perspective=perspective,
        board=board,
        menu=Menu.of(perspective),
        sealed_move=sealed,
        banner=seat_banner(access, perspective, moved is not None),
        news=news,
        outdated=outdated is not None,
        already_made=moved is not None and outdated is not None,
        absence=absence_warning(match, seat),
        rematch=rematch_state(access),
        **_seat_form_values(access, perspective, here),
        next_match=is_waiting and next_match(access),
        record_url=url_for("seats.record", token=token),
        history_url=url_for("seats.history", token=token),
        story_url=url_for("seats.story", token=token),
        progress_url=url_for("seats.progress", token=token),
    )


def spectator_page(match: MatchContext) -> str:
    perspective, visitor = Perspective.of(match, None), current_player()
    key = match.row.spectator_key
    return render_template(
        "pages/match.html",
        **_match_values(match, None, visitor or "UTC"),
        perspective=perspective,
        board=Board.to_watch(perspective, match.running),
        banner=spectator_banner(match),
        news=Story(match, None, last_round_step(match)),
        here=url_for("spectators.watch", key=key),
        record_url=url_for("spectators.record", key=key),
        history_url=url_for("spectators.history", key=key),
        story_url=url_for("spectators.story", key=key),
        progress_url=url_for("spectators.progress", key=key),
    )


def progress_of(match: MatchContext) -> str:
    """Return a short text that changes whenever the match moves on. A waiting page polls it."""
    return " ".join(map(str, (match.row.status, match.step, *match.awaited)))


def record_download(match: MatchContext) -> Page:
    if match.row.status != MatchStatus.OVER:
        raise RefusedError(
            _("The record shows every hidden card, so you get it when the match is over.")
        )
    text = json.dumps(exports.record(match)) + "\n"
    return download(text, f"{match.row.game}-{match.id}.json", "application/json")


def _match_values(match: MatchContext, number: int | None, reader: Reader) -> dict[str, object]:
    return {
        "match": match,
        "title": match_title(match, number),
        "scoreboard": scoreboard(match, number),
        "review": None if match.running else review(match, number),
        "progress": progress_of(match),
        "remarks": result_remarks(match),
        "league_link": match.row.league_id and league_link_text(match),
        "successor": successor_key(match),
        "times_for": reader,
        "seed_hash": seed_hash(match.row.seed),
        "seed": None if match.running else match.row.seed,
    }


def _seat_form_values(access: SeatAccess, perspective: Perspective, here: str) -> dict[str, object]:
    match, seat, turn = access.match, access.seat, access.match.pending_turn(access.seat)
    plans = may_plan(match, seat)
    draft = plan_draft(match, seat) if plans else None
    planned = Plan.of(seat).waiting
    kept = draft.with_moves(map(match.game.parse, planned))[0].moves if draft else ()
    query = {"plan": 1, "step": match.step, "draft": kept}
    timer = Timer.of(match, turn) if turn and turn.started_at else None
    return {
        "may_plan": plans,
        "plan_url": draft and f"{here}?{urlencode(query, doseq=True)}",
        "planned": planned,
        "plan_report": plan_report(match, seat, perspective) if match.running else [],
        "plan_buttons": plan_buttons(match, seat, perspective) if plans and not draft else [],
        "timer": timer,
        "statement": timer and clock_statement(timer, match.now),
        "giftable": {
            n: other.id for n, other in match.turns.items() if may_give_a_day(match, seat, other)
        },
        "chat_messages": chat_messages(match, access.player, _CHAT_MESSAGES_SHOWN),
        "away_url": url_for("vacation.show", token=site().signer.sign(Purpose.AWAY, access.player)),
    }


def _step_in_query(name: str) -> int | None:
    step = query_number(name, -1)
    return step if step >= 0 else None


def history_page(match: MatchContext, number: int | None, back: str) -> str:
    boards = (match.row.started_at and frames(match, number)) or abort(404)
    step = query_number("step", match.step)
    at_step = sum(frame.step <= step for frame in boards)
    shown = min(max(query_number("board", at_step), 1), len(boards))
    frame = boards[shown - 1]
    earlier = query_number("since", boards[shown - 2].step if shown > 1 else 0)
    return render_template(
        "pages/history.html",
        title=match_title(match, number),
        shown=shown,
        count=len(boards),
        perspective=frame.perspective,
        board=Board.of(frame.perspective),
        told=Story(match, number, earlier, frame.step),
        awaited=[frame.perspective.voice.whom(seat) for seat in frame.waiting],
        back=back,
    )


def story_page(match: MatchContext, number: int | None, back: str) -> str:
    if match.row.started_at is None:
        abort(404)
    return render_template(
        "pages/story.html",
        title=match_title(match, number),
        told=Story(match, number, 0),
        back=back,
    )
