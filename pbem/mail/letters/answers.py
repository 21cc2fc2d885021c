"""The one answer to a reply."""

from dataclasses import replace
from difflib import get_close_matches

from pbem.display.perspective import Perspective, awaited_names, match_title
from pbem.display.scoreboard import verdict
from pbem.language import _
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Aside, Block, Letter, Link, Links, Text
from pbem.mail.letters.match_parts import (
    deadline_line,
    how_to_reply,
    match_letter,
    news,
    page_links,
    picture,
    plan_lines,
)
from pbem.mail.letters.offers import question, suggestion
from pbem.mail.letters.turn_parts import turn_blocks
from pbem.mail.offers import Ask
from pbem.store.tables import NoticeKind


def answer(context: LetterContext) -> Letter | None:
    if context.notice.seat_id is None or "is_short" in context.notice.details:
        return _short_answer(context)
    match, seat, details = context.match, context.seat, context.notice.details
    if seat.player_id != context.player.id:
        return None
    perspective = Perspective.of(match, seat.number)
    offer = details.get("offer") or {}
    is_only_talk = not (details["commands"] or details.keys() & {"played", "unplayed"})
    if offer.get("what") == Ask.TALK and is_only_talk and not match.running:
        return _short_answer(context)
    blocks = [*_account(context, perspective), *_commands(context)]
    if offer.get("what") == Ask.MOVES:
        if details["since"] == match.step and perspective.legal:
            return _did_you_mean(context, blocks, offer["options"])
        blocks.append(Text(_("The match has moved on, so that move was not made.")))
    elif offer:
        blocks += question(context, offer)[1]
    if turn := match.pending_turn(seat):
        opens = turn.id != details["answered_turn"] and turn.started_at is None
        heading = _("Your turn is not finished") if turn.begun else _("It’s your turn")
        blocks += [
            *turn_blocks(context, turn, details["since"]),
            *how_to_reply(context),
            page_links(context),
        ]
        letter = match_letter(
            context, _("your turn %(number)d", number=turn.number), heading, blocks
        )
        return replace(letter, asks_for_turns=[turn.id], kind=NoticeKind.TURN if opens else None)
    heading = verdict(match, seat.number)
    if match.running:
        waiting = {"names": awaited_names(match)}
        done = _("Done: waiting for %(names)s", **waiting)
        heading = done if details.get("played") else _("Waiting for %(names)s", **waiting)
    if (turn := match.turns.get(seat.number)) and turn.sealed_move:
        choice = perspective.explain(match.game.parse(turn.sealed_move))
        blocks.append(Text(_("Your secret choice is “%(choice)s”.", choice=choice)))
        blocks.append(Text(_("You can change it until everyone has chosen.")))
    blocks += [
        *plan_lines(context, perspective),
        *news(context, _("What happened"), details["since"]),
        picture(perspective),
        page_links(context),
    ]
    return match_letter(
        context, _("your reply in turn %(number)d", number=seat.turns), heading, blocks
    )


def _did_you_mean(context: LetterContext, account: list[Block], options: list[list[str]]) -> Letter:
    turn, heading = context.match.pending_turn(context.seat), _("Did you mean…?")
    *asking, board = suggestion(context, options)
    blocks = [
        *asking,
        *account,
        board,
        *([deadline_line(context, turn)] if turn else []),
        page_links(context),
    ]
    return match_letter(context, _("please confirm your move"), heading, blocks)


def _account(context: LetterContext, perspective: Perspective) -> list[Block]:
    details, lines = context.notice.details, []

    if details.get("played"):
        lines.append(_("Played: “%(moves)s”.", moves=perspective.recited(details["played"])))
    if details.get("unplayed"):
        lines.append(_("Not played: “%(moves)s”.", moves=perspective.recited(details["unplayed"])))
    if details.get("why"):
        lines.append(details["why"])
    legal = {
        text: m
        for m in perspective.legal
        for text in (str(m).lower(), perspective.spoken(m).lower())
    }
    is_suggested = (details.get("offer") or {}).get("what") == Ask.MOVES
    if (
        details.get("meant")
        and not is_suggested
        and legal
        and context.seat.number in context.match.awaited
    ):
        (nearest,) = get_close_matches(details["meant"].lower(), legal, 1, 0)
        lines.append(
            _(
                "The nearest move that you can make is “%(move)s”.",
                move=perspective.spoken(legal[nearest]),
            )
        )
    lines += details.get("notes", [])
    has_no_move = not (details.keys() & {"played", "unplayed"} or details.get("is_understood"))
    if has_no_move and perspective.legal and not is_suggested:
        lines.insert(0, _("We found no move in your reply."))
    return [Aside(lines)] if lines else []


def _commands(context: LetterContext) -> list[Block]:
    commands, blocks = context.notice.details["commands"], list[Block]()
    if "help" in commands:
        sample = Perspective.of(context.match, context.seat.number).sample_turn
        lines = [
            _("Write your move in your own words. If we are not sure, we ask back."),
            *([_("A whole turn can look like this: “%(turn)s”.", turn=sample)] if sample else []),
            _("Moves are played in order, until one is not allowed or your turn ends."),
            _("Begin a line with “next” to plan your next turn, or “say” to talk to the table."),
            _("Reply “board” to see the table, or “resign” to give up."),
        ]
        blocks.append(Aside(lines))
    return blocks


def _short_answer(context: LetterContext) -> Letter:
    """One without a board. A reply to it is for the position that the player had answered."""
    details, title = context.notice.details, context.club.name
    heading, notes, blocks = _("Thank you for your reply"), details.get("notes"), list[Block]()
    if offer := details.get("offer"):
        heading, blocks = question(context, offer)
    elif not notes:
        heading, notes = _("Nobody reads this mailbox"), [_("Please use that mail’s links.")]
    if context.notice.seat_id:
        title = match_title(context.match, context.seat.number)
    elif "league" in details:
        title = context.league.row.name
    home = Links([Link(_("Go to your matches"), context.url(""))])
    return Letter(
        f"{title}: {heading}",
        title,
        heading,
        [*map(Text, notes or ()), *blocks, home],
        match_id=context.match.id if context.notice.seat_id else None,
        step=details.get("since"),
    )
