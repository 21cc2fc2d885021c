"""What templates know of the match that a mail is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from urllib.parse import urlencode

from sqlmodel import col, select

from pbem.db.tables import ClockChange, Turn
from pbem.db.tokens import Purpose
from pbem.display.history import story_since
from pbem.display.league_results import absence_warning, league_link_text
from pbem.display.match_names import awaited_names, match_title
from pbem.display.match_terms import variant_lines
from pbem.display.menus import Menu
from pbem.display.perspective import Perspective
from pbem.display.planning import plan_report
from pbem.drawing.png import to_png
from pbem.gamekit.contract import Sketch
from pbem.gamekit.dice import seed_hash
from pbem.gamekit.moves import Move
from pbem.gamekit.voice import Passage
from pbem.language import _
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Chat, Link, Picture
from pbem.matches.chat import chat_messages
from pbem.matches.clocks import deadline_of
from pbem.matches.seat_links import position_token

_MOST_PASSAGES = 80
_MOST_CHAT_MESSAGES = 12
_SIDE_BY_SIDE = 3
_BRIEF_NEWS = 160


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

    def story(self, since: int, if_cut: str) -> list[Passage]:
        """Return what has happened since a step, if anything. A long story begins with `if_cut`."""
        passages = story_since(self.context.match, self.context.seat.number, since)
        if len(passages) > _MOST_PASSAGES:
            passages = [Passage(if_cut), *passages[-_MOST_PASSAGES:]]
        return passages if any(p.cards or not p.heading for p in passages) else []

    @staticmethod
    def is_brief(story: Sequence[Passage]) -> bool:
        """Return whether it leaves room for the board on a phone's first screen."""
        length = sum(len(passage.text) + 20 for passage in story)
        return length <= _BRIEF_NEWS and not any(passage.cards for passage in story)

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
        return plan_report(self.context.seat, self.perspective)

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
        legal = self.perspective.legal
        if not (self.context.site.settings.reply_to and legal):
            return None
        return self.perspective.spoken(max(legal, key=lambda move: bool(move.args)))

    def move_links(self, share_out: str) -> tuple[list[Link], list[Link]]:
        """Return links for the few likeliest moves, and for all the others.

        Pieces are shared out on the page, so that takes one link, labelled `share_out`.
        """
        menu = Menu.of(self.perspective)
        links = [Link(share_out, f"{self.url}#moves")] if menu.to_share else self._menu_links(menu)
        first = self._shortcut_links() or links[:_SIDE_BY_SIDE]
        shown = {link.url for link in first}
        return first, [link for link in links if link.url not in shown]

    def draft_url(self, moves: tuple[Move, ...]) -> str:
        context = self.context
        if len(moves) > 1:
            place = {"step": context.match.step, "position": context.match.position_nonce()}
            return f"{self.url}?{urlencode({**place, 'draft': moves}, doseq=True)}"
        token = position_token(context.site, context.player, *context.place, moves[0])
        return context.url(Purpose.MOVE, token)

    def _menu_links(self, menu: Menu) -> list[Link]:
        branches = [
            Link(f"{branch.label}…", f"{self.url}?{urlencode({'pick': branch.choice})}")
            for branch in menu.branches
        ]
        moves = [Link(o.label, self.draft_url((o.move,)), o.preview) for o in menu.buttons]
        return [*branches, *moves]

    def _shortcut_links(self) -> list[Link]:
        """Return the game's shortcuts that are buttons on the page, or else its first few."""
        seen = self.perspective
        shortcuts = seen.game.shortcuts(Sketch(seen.view, seen.legal), seen.voice)
        chosen = [one for one in shortcuts if not one.spot] or shortcuts
        return [
            Link(
                one.label,
                self.draft_url(one.moves),
                seen.preview(one.moves[0]) if len(one.moves) == 1 else "",
            )
            for one in chosen[:_SIDE_BY_SIDE]
        ]


def picture(perspective: Perspective, url: str = "") -> Picture:
    return Picture(to_png(perspective.scene), perspective.description, url)
