"""The body of a mail that asks for a turn. Its first screen has the news, a move and the board."""

from urllib.parse import urlencode

from sqlmodel import col, select

from pbem.display.offers import Menu
from pbem.display.perspective import Perspective
from pbem.display.story import headlines
from pbem.gamekit.contract import Sketch
from pbem.gamekit.moves import Move
from pbem.language import _
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Aside, Block, Buttons, Link, News, Text
from pbem.mail.letters.match_parts import deadline_line, news, picture, plan_lines, table_talk
from pbem.matches.access import position_token
from pbem.store.tables import ClockChange, Turn
from pbem.store.tokens import Purpose

_SIDE_BY_SIDE = 3
_SHORT_NEWS = 160


def turn_blocks(context: LetterContext, turn: Turn, since: int) -> list[Block]:
    perspective = Perspective.of(context.match, context.seat.number)
    told = news(context, _news_heading(turn), since)
    is_short = all(map(_is_short, told))
    links = _move_links(context, perspective)
    first = _likeliest(context, perspective) or links[:_SIDE_BY_SIDE]
    rest = [link for link in links if link.url not in {shown.url for shown in first}]
    more: list[Block] = [Text(_("More moves:"), strong=True), Buttons(rest)]
    return [
        deadline_line(context, turn),
        *_gifts(context, turn),
        *plan_lines(context, perspective),
        *(told if is_short else [Text(headlines(told[0].passages))]),
        Text(perspective.prompt, strong=True),
        Buttons(first, side_by_side=True),
        picture(perspective, context.seat_url()),
        *([] if is_short else told),
        *table_talk(context),
        *([Aside([_("Your notes"), *notes.splitlines()])] if (notes := context.seat.notes) else []),
        *(more if rest else []),
    ]


def _news_heading(turn: Turn) -> str:
    if turn.begun:
        return _("What happened")
    return _("Since your last turn") if turn.number > 1 else _("So far")


def _is_short(told: News) -> bool:
    length = sum(len(passage.text) + 20 for passage in told.passages)
    return length <= _SHORT_NEWS and not any(passage.cards for passage in told.passages)


def _gifts(context: LetterContext, turn: Turn) -> list[Text]:
    given = select(ClockChange.giver).where(
        ClockChange.turn_id == turn.id, col(ClockChange.giver).is_not(None)
    )
    givers = context.session.exec(given) if turn.extra else ()
    names = context.match.names
    return [Text(_("%(name)s has given you a day.", name=names[n - 1])) for n in givers if n]


def _likeliest(context: LetterContext, perspective: Perspective) -> list[Link]:
    """Return the game's shortcuts that are buttons on the page, or else its first few."""
    sketch = Sketch(perspective.view, perspective.legal)
    shortcuts = perspective.game.shortcuts(sketch, perspective.voice)
    chosen = [one for one in shortcuts if not one.spot] or shortcuts
    return [
        Link(one.label, draft_url(context, one.moves), _note(perspective, one.moves))
        for one in chosen[:_SIDE_BY_SIDE]
    ]


def _note(perspective: Perspective, moves: tuple[Move, ...]) -> str:
    return perspective.preview(moves[0]) if len(moves) == 1 else ""


def _move_links(context: LetterContext, perspective: Perspective) -> list[Link]:
    menu = Menu.of(perspective)
    if menu.to_share:
        return [Link(_("Share them out…"), f"{context.seat_url()}#moves")]
    branches = [
        Link(f"{branch.label}…", f"{context.seat_url()}?{urlencode({'pick': branch.choice})}")
        for branch in menu.branches
    ]
    moves = [Link(o.label, draft_url(context, (o.move,)), o.preview) for o in menu.offers]
    return [*branches, *moves]


def draft_url(context: LetterContext, moves: tuple[Move, ...]) -> str:
    if len(moves) > 1:
        place = {"step": context.match.step, "position": context.match.position_nonce()}
        return f"{context.seat_url()}?{urlencode({**place, 'draft': moves}, doseq=True)}"
    token = position_token(context.site, context.player, *context.place, moves[0])
    return context.url(Purpose.MOVE, token)
