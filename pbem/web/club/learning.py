"""Learning a game: its lesson, its rules and its picture. Anyone may see them."""

from flask import Blueprint, abort, render_template, request, url_for

from pbem.display.lessons import LessonScreen
from pbem.display.pictures import cover
from pbem.display.taps import Tap
from pbem.drawing.svg import Link
from pbem.gamekit import lessons
from pbem.games import all_games
from pbem.language import LANGUAGES, current_language
from pbem.web.current import query_number
from pbem.web.matches.boards import Board
from pbem.web.responses import Page, picture_response

blueprint = Blueprint("learning", __name__)


@blueprint.get("/learn/<name>")
def lesson(name: str) -> str:
    game = all_games().get(name)
    if game is None or game.lesson is None:
        abort(404)
    steps = lessons.steps(game)
    number = min(max(query_number("step", 1), 1), len(steps))
    screen = LessonScreen(game, steps[number - 1])
    # The language travels in the links too, so that no cookie is needed.
    language = request.args.get("lang") if request.args.get("lang") in LANGUAGES else None

    def url(step: int, tried: int | None = None) -> str:
        return url_for(".lesson", name=name, step=step, tried=tried, lang=language)

    def link(tap: Tap) -> Link:
        if tap == screen.asked:
            return Link(url(number + 1), tap.label, is_asked=True)
        return Link(url(number, screen.offered.index(tap)), tap.label)

    taps, tried = screen.taps, dict(enumerate(screen.offered)).get(query_number("tried", -1))
    links = {choice: link(tap) for choice, tap in taps.on_board.items()}
    return render_template(
        "pages/lesson.html",
        game=game,
        screen=screen,
        board=Board.of(taps.perspective, screen.focus, links, taps.marked),
        buttons=list(map(link, screen.buttons)),
        tried=tried if tried != screen.asked else None,
        number=number,
        count=len(steps),
        url=url,
        lang=language,
    )


@blueprint.get("/rules/<name>")
def rules(name: str) -> str:
    game = all_games().get(name) or abort(404)
    facts = dict(game.rules_facts())
    facts["overview"] = lessons.overview(game, facts)
    return render_template([f"{game.key}/rules.html", "pages/rules.html"], game=game, **facts)


@blueprint.get("/pictures/<language>/<name>.png")
def picture(language: str, name: str) -> Page:
    png = language in LANGUAGES and name in all_games() and cover(name, language)
    return picture_response(png or abort(404))


@blueprint.app_template_global()
def cover_url(name: str) -> str:
    """Return the address of a game's picture, or nothing if it has none."""
    language = current_language()
    has_one = name in all_games() and cover(name, language)
    return url_for("learning.picture", language=language, name=name) if has_one else ""
