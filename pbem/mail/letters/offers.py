"""The part of an answer that asks something back: "Did you mean…?", or "Shall we…?"."""

from dataclasses import replace
from datetime import date

from babel.dates import format_date

from pbem.display.everyday_words import Wish
from pbem.display.perspective import Perspective, match_title
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.language import _, locale
from pbem.leagues.organisers import organiser_token
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.league_parts import own_url
from pbem.mail.letters.letter import Aside, Block, Buttons, Link, Text
from pbem.mail.letters.match_parts import away_link, picture, yes_or_no
from pbem.mail.letters.turn_parts import draft_url
from pbem.mail.offers import Ask, Offer
from pbem.matches.context import MatchContext
from pbem.store.tables import Organiser
from pbem.store.tokens import Purpose


def suggestion(context: LetterContext, options: list[list[str]]) -> list[Block]:
    """Return the drafted board for one reading, and numbered buttons for several."""
    seen = Perspective.of(context.match, context.seat.number)
    empty = Draft(seen.game, Sketch(seen.view, seen.legal))
    drafts = [empty.with_moves(map(seen.game.parse, moves))[0] for moves in options]
    links = [
        Link(" · ".join(draft.labels(seen.voice)), draft_url(context, draft.moves))
        for draft in drafts
    ]
    if len(drafts) > 1:
        numbered = [replace(link, label=f"{n}. {link.label}") for n, link in enumerate(links, 1)]
        how = _("Nothing is played yet. Reply with the number, or tap the move.")
        return [Text(how), Buttons(numbered), picture(seen)]
    return [
        Text(_("Nothing is played yet. Reply “yes” or tap it to play it, or write another move.")),
        Buttons(links),
        picture(replace(seen, view=drafts[0].now.view, legal=()), links[0].url),
    ]


def question(context: LetterContext, offer: Offer) -> tuple[str, list[Block]]:
    """Return a heading, and the blocks that put the offer."""
    what = offer["what"]
    if what == Wish.AWAY:
        return _("Shall we stop your clocks?"), _vacation(context, offer["days"])
    if what == Wish.UNSUBSCRIBE:
        text = _("We would then send you nothing more. Your matches and their clocks would go on.")
        button = Link(_("Unsubscribe"), context.unsubscribe_url("all"))
        return _("No more mail?"), _to_confirm(text, button)
    if what == Ask.TALK:
        text = _("We have not passed this on. Reply “yes”, and the others get it:")
        return _("Shall we pass it on?"), [Aside([text, offer["text"]])]
    if "seat" in offer:
        context = context.at(*MatchContext.at_seat(context.session, offer["seat"], context.now))
    if what == Wish.RESIGN:
        text = _("You have not resigned yet. You would be placed last, and can’t take it back.")
        button = Link(_("Resign from this match…"), f"{context.seat_url()}/resign")
        title = match_title(context.match, context.seat.number)
        return _("Resign from %(match)s?", match=title), _to_confirm(text, button)
    if what == Wish.REMATCH:
        button = Link(_("Ask for a rematch"), context.seat_url())
        return _("A rematch?"), _to_confirm(_("We would invite the same players."), button)
    url = _invitation_url(context, what)
    buttons = [Link(_("Yes, I’m in"), url), Link(_("Not this time"), url)] if url else []
    return _("Is it a yes?"), [Buttons(buttons, side_by_side=True), *yes_or_no(context)]


def _to_confirm(text: str, button: Link) -> list[Block]:
    return [Text(text), Text(_("Reply “yes” to confirm, or use the button.")), Buttons([button])]


def _vacation(context: LetterContext, days: list[str] | None) -> list[Block]:
    if days is None:
        text = _("Until when? Reply, say, “I’m away until Monday”, or choose the days here.")
        return [Text(text), Buttons([away_link(context)])]
    first, last = (format_date(date.fromisoformat(day), "full", locale()) for day in days)
    text = _("We would book a vacation from %(first)s to %(last)s.", first=first, last=last)
    return _to_confirm(text, away_link(context))


def _invitation_url(context: LetterContext, what: str) -> str | None:
    if what == Ask.MATCH:
        is_theirs = context.seat.player_id == context.player.id
        return context.seat_url(Purpose.INVITATION) if is_theirs else None
    league, player = context.league, context.player
    if what == Ask.LEAGUE:
        return own_url(context) if league.member(player.id) else None
    url = context.url(Purpose.ORGANISER, organiser_token(context.site, player, league.id))
    return url if context.session.get(Organiser, (league.id, player.id)) else None
