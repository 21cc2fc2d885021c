"""A match's past: board by board, or all in words."""

from flask import abort, render_template

from pbem.display.history import frames
from pbem.display.perspective import match_title
from pbem.display.story import story_between, story_since
from pbem.matches.context import MatchContext
from pbem.web.current import query_number
from pbem.web.matches.boards import board_svg


def history_page(match: MatchContext, number: int | None, back: str) -> str:
    boards = (match.row.started_at and frames(match, number)) or abort(404)
    shown = min(max(query_number("board", len(boards)), 1), len(boards))
    frame = boards[shown - 1]
    earlier = boards[shown - 2].step if shown > 1 else 0
    return render_template(
        "pages/history.html",
        title=match_title(match, number),
        shown=shown,
        count=len(boards),
        perspective=frame.perspective,
        board=board_svg(frame.perspective),
        told=story_between(match, number, earlier, frame.step),
        back=back,
    )


def story_page(match: MatchContext, number: int | None, back: str) -> str:
    if match.row.started_at is None:
        abort(404)
    return render_template(
        "pages/story.html",
        title=match_title(match, number),
        told=story_since(match, number, 0),
        back=back,
    )
