"""The parts that the mails about a running match share."""

from collections.abc import Sequence

from pbem.display.games import variant_lines
from pbem.display.perspective import Perspective, match_title
from pbem.display.planning import plan_report
from pbem.display.story import headlines, story_since
from pbem.display.times import moment_text
from pbem.drawing.png import to_png
from pbem.gamekit.dice import seed_hash
from pbem.gamekit.voice import Passage
from pbem.language import _
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import (
    Aside,
    Block,
    Chat,
    Letter,
    Link,
    Links,
    News,
    Picture,
    Text,
)
from pbem.matches.chat import chat_messages
from pbem.matches.timing import deadline_of
from pbem.store.club import Visibility
from pbem.store.tables import Turn
from pbem.store.tokens import Purpose

MOST_PASSAGES = 80
_MOST_CHAT_MESSAGES = 12


def match_letter(
    context: LetterContext, topic: str, heading: str, blocks: Sequence[Block]
) -> Letter:
    match, title = context.match, match_title(context.match, context.seat.number)
    greets = not context.seat.greeted and match.running
    return Letter(
        subject=f"{title}: {topic}",
        kicker=title,
        heading=heading,
        blocks=with_greeting(context, blocks) if greets else blocks,
        preview=preview(blocks),
        small_print=[*_warning(context), *(promise(context) if greets else ())],
        match_id=match.id,
        greets=[context.seat.id] if greets else [],
        step=match.step,
    )


def preview(blocks: Sequence[Block]) -> str:
    """Return the news in brief, and the deadline or whatever else the mail says first."""
    told = [headlines(block.passages) for block in blocks if isinstance(block, News)]
    first = [block.text for block in blocks if isinstance(block, Text)]
    return " ".join(filter(None, (*told[:1], *first[:1])))


def with_greeting(context: LetterContext, blocks: Sequence[Block]) -> list[Block]:
    """Put the game's three lines under the board, which must stay on the first screen."""
    at = next((n + 1 for n, block in enumerate(blocks) if isinstance(block, Picture)), 0)
    return [*blocks[:at], greeting(context), *blocks[at:]]


def news(context: LetterContext, heading: str, since: int) -> list[News]:
    passages = story_since(context.match, context.seat.number, since)
    if len(passages) > MOST_PASSAGES:
        passages = [
            Passage(_("The match’s page tells what came before.")),
            *passages[-MOST_PASSAGES:],
        ]
    return [News(heading, passages)] if any(p.cards or not p.heading for p in passages) else []


def picture(perspective: Perspective, url: str = "") -> Picture:
    return Picture(to_png(perspective.scene), perspective.description, url)


def deadline_line(context: LetterContext, turn: Turn) -> Text:
    if deadline := deadline_of(context.match, turn):
        return Text(
            _("Please move by %(deadline)s.", deadline=moment_text(deadline, context.player.zone))
        )
    return Text(_("All clocks are stopped for now. You can still move."))


def plan_lines(context: LetterContext, perspective: Perspective) -> list[Block]:
    return [Aside(lines)] if (lines := plan_report(context.seat, perspective)) else []


def table_talk(context: LetterContext) -> list[Block]:
    new = chat_messages(
        context.match, context.player, _MOST_CHAT_MESSAGES, after=context.seat.heard
    )
    said = [
        (player.name, chat_message.text)
        for chat_message, player in new
        if player.id != context.player.id
    ]
    return [Chat(said, context.seat.id, new[-1][0].id)] if said else []


def away_link(context: LetterContext) -> Link:
    token = context.site.signer.sign(Purpose.AWAY, context.player)
    return Link(_("I’m away"), context.url(Purpose.AWAY, token))


def unsubscribe_link(context: LetterContext) -> Link:
    return Link(_("Unsubscribe"), context.unsubscribe_url("all"))


def how_to_reply(context: LetterContext, prefix: str = "") -> list[Block]:
    perspective = Perspective.of(context.match, context.seat.number)
    if not (context.site.settings.reply_to and perspective.legal):
        return []
    example = prefix + perspective.spoken(max(perspective.legal, key=lambda move: bool(move.args)))
    return [
        Text(
            _("Or reply “%(example)s”, or any other move. Reply “help” for more.", example=example)
        )
    ]


def yes_or_no(context: LetterContext) -> list[Block]:
    return [Text(_("Or just reply “yes” or “no”."))] if context.site.settings.reply_to else []


def page_links(context: LetterContext) -> Links:
    rules = Link(_("Read the rules"), context.public_url("rules", context.match.game.key))
    links = [Link(_("Open the match"), context.seat_url()), rules]
    if league_id := context.match.row.league_id:
        own_division = context.members_url("leagues", league_id, player=context.player.id)
        links.append(Link(_("See the league"), own_division))
    return Links([*links, away_link(context)] if context.match.running else links)


def greeting(context: LetterContext) -> Aside:
    game = context.match.game
    return Aside(
        [*(_(line) for line in (game.goal, game.gist, game.tip) if line), *variant_lines(game)]
    )


def _warning(context: LetterContext) -> list[Text | Links]:
    key = context.match.row.spectator_key
    watch = Link(_("A link for spectators"), context.url("watch", key))
    if context.club.visibility is Visibility.MEMBERS:  # This one is not for passing on.
        watch = Link(_("Watch the match"), context.members_url("watch", key))
    return [
        Text(_("Please don’t forward this mail: its links let anyone play in your seat.")),
        Links(
            [
                watch,
                Link(_("Settings, and switching off your links"), context.public_url("settings")),
                unsubscribe_link(context),
            ]
        ),
    ]


def promise(context: LetterContext) -> list[Text]:
    return [
        Text(
            _(
                "All dice and shuffles come from a secret that you get at the end, "
                "so you can check them. Its SHA-256 fingerprint is:"
            )
        ),
        Text(seed_hash(context.match.row.seed)),
    ]
