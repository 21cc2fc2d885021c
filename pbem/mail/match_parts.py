"""The parts that the mails about a running match share."""

from collections.abc import Sequence
from urllib.parse import urlencode

from pbem.display.offers import Menu
from pbem.display.perspective import Perspective, match_title
from pbem.display.planning import plan_report
from pbem.display.story import Story
from pbem.display.times import moment_text
from pbem.drawing.png import to_png
from pbem.games.dice import seed_hash
from pbem.games.voice import Passage
from pbem.language import _
from pbem.mail.desk import Desk
from pbem.mail.letter import Aside, Block, Buttons, Letter, Link, Links, News, Picture, Talk, Text
from pbem.matches.access import move_token
from pbem.matches.talk import remarks
from pbem.matches.timing import deadline_of
from pbem.store.tables import Turn
from pbem.store.tokens import Purpose

MOST_PASSAGES = 80
_MOST_REMARKS = 12


def match_letter(desk: Desk, topic: str, heading: str, blocks: Sequence[Block]) -> Letter:
    match, title = desk.match, match_title(desk.match, desk.seat.number)
    greets = not desk.seat.greeted and match.running
    return Letter(
        subject=f"{title}: {topic}",
        kicker=title,
        heading=heading,
        blocks=[greeting(desk), *blocks] if greets else blocks,
        small_print=[*_warning(desk), *(promise(desk) if greets else ())],
        match_id=match.id,
        greets=[desk.seat.id] if greets else [],
        step=match.step,
    )


def news(desk: Desk, heading: str, since: int) -> list[Block]:
    passages = Story.of(desk.match, desk.seat.number).since(since)
    if len(passages) > MOST_PASSAGES:
        passages = [
            Passage(_("The match’s page tells what came before.")),
            *passages[-MOST_PASSAGES:],
        ]
    return [News(heading, passages)] if any(p.cards or not p.heading for p in passages) else []


def picture(perspective: Perspective) -> Picture:
    return Picture(to_png(perspective.scene), perspective.description)


def move_buttons(desk: Desk, perspective: Perspective) -> Buttons:
    menu, step = Menu.of(perspective), desk.match.step
    if menu.to_share:
        return Buttons([Link(_("Share them out…"), f"{desk.seat_url()}#moves")])
    branches = [
        Link(f"{branch.label}…", f"{desk.seat_url()}?{urlencode({'pick': branch.choice})}#picked")
        for branch in menu.branches
    ]
    tokens = (move_token(desk.site, desk.player, desk.seat, step, o.move) for o in menu.offers)
    moves = [
        Link(offer.label, desk.url(Purpose.MOVE, token), offer.preview)
        for offer, token in zip(menu.offers, tokens, strict=True)
    ]
    return Buttons([*branches, *moves])


def call_to_move(desk: Desk, turn: Turn, since: int) -> list[Block]:
    """The deadline, the news, the board and the moves."""
    perspective = Perspective.of(desk.match, desk.seat.number)
    so_far = (
        _("What happened")
        if turn.begun
        else _("Since your last turn")
        if turn.number > 1
        else _("So far")
    )
    return [
        deadline_line(desk, turn),
        *plan_lines(desk, perspective),
        *news(desk, so_far, since),
        *table_talk(desk),
        picture(perspective),
        Text(perspective.prompt, strong=True),
        move_buttons(desk, perspective),
    ]


def deadline_line(desk: Desk, turn: Turn) -> Text:
    if deadline := deadline_of(desk.match, turn):
        return Text(
            _("Please move by %(deadline)s.", deadline=moment_text(deadline, desk.player.zone))
        )
    return Text(_("All clocks are stopped for now. You can still move."))


def plan_lines(desk: Desk, perspective: Perspective) -> list[Block]:
    return [Aside(lines)] if (lines := plan_report(desk.seat, perspective)) else []


def table_talk(desk: Desk) -> list[Block]:
    new = remarks(desk.match, desk.player, _MOST_REMARKS, after=desk.seat.heard)
    said = [(player.name, remark.text) for remark, player in new if player.id != desk.player.id]
    return [Talk(said, desk.seat.id, new[-1][0].id)] if said else []


def away_link(desk: Desk) -> Link:
    token = desk.site.signer.sign(Purpose.AWAY, desk.player)
    return Link(_("I’m away"), desk.url(Purpose.AWAY, token))


def how_to_reply(desk: Desk) -> list[Block]:
    perspective = Perspective.of(desk.match, desk.seat.number)
    if not (desk.site.settings.reply_to and perspective.legal):
        return []
    example = perspective.spoken(max(perspective.legal, key=lambda move: bool(move.args)))
    return [
        Text(
            _("Or reply “%(example)s”, or any other move. Reply “help” for more.", example=example)
        )
    ]


def page_links(desk: Desk) -> Links:
    rules = Link(_("Read the rules"), desk.public_url("rules", desk.match.game.key))
    links = [Link(_("Open the match"), desk.seat_url()), rules]
    if league_id := desk.match.row.league_id:
        links.append(Link(_("See the league"), desk.public_url("leagues", league_id)))
    return Links([*links, away_link(desk)] if desk.match.running else links)


def greeting(desk: Desk) -> Aside:
    return Aside(
        [
            _(desk.match.game.goal),
            _(desk.match.game.gist),
            _(desk.match.game.tip) + " " + _("Tap your move under the picture."),
        ]
    )


def _warning(desk: Desk) -> list[Text | Links]:
    return [
        Text(_("Please don’t forward this mail: its links let anyone play in your seat.")),
        Links(
            [
                Link(_("A link for spectators"), desk.url("watch", desk.match.row.spectator_key)),
                Link(_("Settings, and switching off your links"), desk.public_url("settings")),
            ]
        ),
    ]


def promise(desk: Desk) -> list[Text]:
    return [
        Text(
            _(
                "All dice and shuffles come from a secret that you get at the end, "
                "so you can check them. Its SHA-256 fingerprint is:"
            )
        ),
        Text(seed_hash(desk.match.row.seed)),
    ]
