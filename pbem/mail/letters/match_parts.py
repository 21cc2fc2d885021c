"""What templates know of the match that a mail is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from urllib.parse import urlencode

from sqlmodel import col, select

from pbem.db.tables import ClockChange, Turn
from pbem.db.tokens import Purpose
from pbem.display.league_results import absence_warning, league_link_text
from pbem.display.match_names import awaited_names, match_title
from pbem.display.match_terms import variant_lines
from pbem.display.menus import Menu
from pbem.display.perspective import Perspective
from pbem.display.planning import plan_report
from pbem.display.scoreboard import leaders_first, scores
from pbem.display.story import Story
from pbem.drawing.png import to_png
from pbem.drawing.text import shortened
from pbem.gamekit.contract import Shortcut, Sketch
from pbem.gamekit.dice import seed_hash
from pbem.gamekit.moves import Move
from pbem.gamekit.voice import Passage
from pbem.language import _
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.layout import in_rows
from pbem.mail.letters.letter import Chat, Glance, Link, News, Picture
from pbem.matches.chat import chat_messages
from pbem.matches.clocks import deadline_of
from pbem.matches.hints import why_no_hint
from pbem.matches.seat_links import position_token

_MOST_PASSAGES = 80
_MOST_CHAT_MESSAGES = 12
_MOST_BUTTONS = 4
_MOST_ROWS = 3
_MOST_SHORTCUTS = 3
_SCORE_LINE = 600
"""The room for the scores in pixels, which is two lines on a phone."""
_BESIDE_A_NAME = 60


@dataclass(frozen=True)
class MoveLinks:
    rows: list[list[Link]]
    has_more: bool


@dataclass
class MatchParts:
    """A template's `match`, as the reader's seat sees it. Nothing is loaded until it is used."""

    context: LetterContext

    @property
    def id(self) -> str:
        return self.context.match.id

    @property
    def running(self) -> bool:
        return self.context.match.running

    @property
    def title(self) -> str:
        return match_title(self.context.match, self.context.seat.number)

    @cached_property
    def url(self) -> str:
        return self.context.seat_url()

    @property
    def league_link_text(self) -> str:
        return league_link_text(self.context.match)

    @property
    def rules_url(self) -> str:
        return self.context.public_url("rules", self.context.match.game.key)

    @property
    def hint_url(self) -> str:
        return "" if why_no_hint(self.context.match, self.context.seat) else f"{self.url}?hint=1"

    @property
    def awaited_names(self) -> str:
        return awaited_names(self.context.match)

    @property
    def seed_hash(self) -> str:
        return seed_hash(self.context.match.row.seed)

    @cached_property
    def perspective(self) -> Perspective:
        return Perspective.of(self.context.match, self.context.seat.number)

    def board(self, url: str = "") -> Picture:
        return picture(self.perspective, url)

    def introduction(self) -> list[str]:
        """Return the game's own few lines for a new player."""
        game = self.context.match.game
        lines = (game.goal, game.gist, game.tip)
        return [*(_(line) for line in lines if line), *variant_lines(game)]

    def story(self, since: int) -> Story:
        return Story(self.context.match, self.context.seat.number, since)

    def glance(self, story: Story) -> Glance:
        rows = leaders_first(scores(self.context.match, self.context.seat.number))
        width = _SCORE_LINE / len(rows) - _BESIDE_A_NAME
        short = [replace(row, name=shortened(row.brief_name, width, 14)) for row in rows]
        return Glance(short, story.glance)

    def news(self, story: Story, heading: str, if_cut: str, beside_board: bool) -> News | None:
        """Return all that has happened, if anything. A long story begins with `if_cut`."""
        passages = story.passages
        if len(passages) > _MOST_PASSAGES:
            passages = [Passage(if_cut), *passages[-_MOST_PASSAGES:]]
        if all(passage.heading and not passage.cards for passage in passages):
            return None
        return News(heading, passages, beside_board and self.context.match.game.recap is not None)

    def deadline(self, turn: Turn) -> datetime | None:
        return deadline_of(self.context.match, turn)

    def givers(self, turn: Turn) -> list[str]:
        """Return the name of whoever gave each of the days that were added to the turn."""
        given = select(ClockChange.giver).where(
            ClockChange.turn_id == turn.id, col(ClockChange.giver).is_not(None)
        )
        seats = self.context.session.exec(given) if turn.extra else ()
        return [self.context.match.names[number - 1] for number in seats if number]

    def plan_report(self) -> list[str]:
        return plan_report(self.context.match, self.context.seat, self.perspective)

    def absence_warning(self) -> str | None:
        return absence_warning(self.context.match, self.context.seat) or None

    def talk(self) -> Chat | None:
        """Return what the others have said since the reader last heard."""
        match, seat, reader = self.context.match, self.context.seat, self.context.player
        new = chat_messages(match, reader, _MOST_CHAT_MESSAGES, after=seat.heard)
        said = [(player.name, message.text) for message, player in new if player.id != reader.id]
        return Chat(said, seat.id, new[-1][0].id) if said else None

    def sample_reply(self) -> str | None:
        """Return a legal move as it would be typed, if the site takes replies."""
        legal = [one.moves[0] for one in self._shortcuts] or self.perspective.legal
        if not (self.context.site.settings.reply_to and legal):
            return None
        return self.perspective.spoken(max(legal, key=lambda move: bool(move.args)))

    def move_links(self, share_out: str) -> MoveLinks:
        """Return links for a few of the moves.

        Pieces are shared out on the page, so that takes one link, labelled `share_out`.
        """
        menu = Menu.of(self.perspective)
        if self._shortcuts:
            links = [self._link(one.label, one.moves) for one in self._shortcuts]
        else:
            links = [] if menu.to_share else self._menu_links(menu)
        if menu.to_share:
            links.append(Link(share_out, f"{self.url}#moves"))
        rows = in_rows(links)[:_MOST_ROWS]
        are_left_out = len(menu.branches) + len(menu.buttons) > sum(map(len, rows))
        return MoveLinks(rows, bool(self._shortcuts) or are_left_out)

    def draft_url(self, moves: tuple[Move, ...]) -> str:
        context = self.context
        if len(moves) > 1:
            place = {"step": context.match.step, "position": context.match.position_nonce()}
            return f"{self.url}?{urlencode({**place, 'draft': moves}, doseq=True)}"
        token = position_token(context.site, context.player, *context.place, moves[0])
        return context.url(Purpose.MOVE, token)

    @cached_property
    def _shortcuts(self) -> Sequence[Shortcut]:
        """The game's shortcuts that are buttons on the page, or else its first few."""
        seen = self.perspective
        found = seen.game.shortcuts(Sketch(seen.view, seen.legal), seen.voice) if seen.legal else ()
        return ([one for one in found if not one.spot] or found)[:_MOST_SHORTCUTS]

    def _menu_links(self, menu: Menu) -> list[Link]:
        few = menu.few(_MOST_BUTTONS)
        branches = [
            Link(f"{branch.label}…", f"{self.url}?{urlencode({'pick': branch.choice})}")
            for branch in few.branches
        ]
        return [*branches, *(self._link(one.label, (one.move,)) for one in few.buttons)]

    def _link(self, label: str, moves: tuple[Move, ...]) -> Link:
        note = self.perspective.preview(moves[0]) if len(moves) == 1 else ""
        return Link(label, self.draft_url(moves), note)


def picture(perspective: Perspective, url: str) -> Picture:
    return Picture(to_png(perspective.scene), perspective.description, url)
