"""The sign-up link, and a member's own page, which a mailed link opens."""

from flask import Blueprint, abort, render_template, request
from sqlmodel import select

from pbem.db.tables import League, Member, Membership, Player
from pbem.display.league_invitations import LeagueInvitation
from pbem.display.league_terms import (
    first_match_text,
    rejoining_text,
    terms_lines,
)
from pbem.games import all_games
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats.ladder import challenges
from pbem.leagues.members import inviting, joining, substitutes
from pbem.leagues.organisers import note_of
from pbem.web.account.unsubscribing import ask_to_stop_invitations, stop_invitations
from pbem.web.actions import action, on_its_own_page
from pbem.web.actors import anyone, signed_in_player
from pbem.web.cookies import remember_reader
from pbem.web.current import db, site
from pbem.web.forms import AddressForm, Choice, Form, OptionalNumber, ProfileForm
from pbem.web.languages import speak_for
from pbem.web.responses import Page, see_other

blueprint = Blueprint("joining", __name__)
blueprint.add_app_template_global(first_match_text)
blueprint.add_app_template_global(rejoining_text)
blueprint.add_app_template_global(terms_lines)


class MemberForm(Form):
    act = Choice(
        "join",
        "substitute",
        "no-substitute",
        "leave",
        "sit-out",
        "play-on",
        "weekly-on",
        "weekly-off",
        "challenge",
        "pair-me",
        "leave-it-to-me",
    )
    target = OptionalNumber()


@blueprint.get("/join/<key>")
def sign_up_form(key: str) -> str:
    league = _league(key)
    writers = (one.id for one in league.organisers() if note_of(league, one.id))
    invitation = LeagueInvitation(league, anyone(), by=next(writers, None))
    game = all_games()[invitation.terms.game]
    return render_template(
        "pages/leagues/join.html", league=league, game=game, invitation=invitation
    )


def _after_signing_up(has_joined: bool, key: str) -> Page:
    if has_joined:
        player = signed_in_player()
        member = _league(key).member(player.id) or abort(404)
        return see_other("joining.show", token=joining.member_token(site(), player, member))
    address = AddressForm.read().checked_address()
    return render_template(
        "pages/link_sent.html", address=address, settings=site().settings, sure=True
    )


@blueprint.post("/join/<key>")
@action(anyone, page=sign_up_form, then=_after_signing_up)
def sign_up(visitor: Player | None, key: str) -> bool:
    """Join at once, or else mail an invitation, which proves the address."""
    if visitor:
        joining.join(_league(key), visitor)
    else:
        address = AddressForm.read().checked_address()
        inviting.ask_to_join(_league(key), address, request.remote_addr or "")
    return visitor is not None


def _linked_member(token: str) -> tuple[LeagueContext, Member, Player]:
    league, member, player = joining.open_membership(site(), db(), token)
    remember_reader(player)
    return league, member, speak_for(player)


@blueprint.get("/l/<token>")
def show(token: str) -> str:
    league, member, player = _linked_member(token)
    waiting = LeagueInvitation.waiting_for(league, member, player)
    invitation = waiting or LeagueInvitation(league, player)
    return render_template(
        "pages/leagues/member.html",
        league=league,
        member=member,
        player=player,
        own_name=player.name if player.member else joining.known_as(member, player, player.name),
        game=all_games()[invitation.terms.game],
        invitation=invitation,
        is_asked=waiting is not None,
        **_own_place(league, player),
    )


@blueprint.post("/l/<token>")
@action(_linked_member, page=show)
def choose(link: tuple[LeagueContext, Member, Player]) -> str:
    (league, member, player), form = link, MemberForm.read()
    match form.act.data:
        case "join" | "substitute" as act:
            # The link opens no account, so it cannot rename anyone who has one.
            if not player.introduced and (profile := ProfileForm.read()).name.raw_data:
                profile.apply_to(player)
            if act == "join":
                joining.join(league, player)
            else:
                substitutes.take_place(league, member, player)
        case "no-substitute":
            joining.decline_place(league, member)
        case "challenge":
            challenges.challenge(league, member, form.target.data or 0)
            return _("Your challenge stands.")
        case "pair-me" | "leave-it-to-me" as act:
            challenges.set_pairing(league, member, act == "pair-me")
        case "leave":
            joining.withdraw(league, member)
        case "sit-out" | "play-on" as act:
            joining.set_sitting_out(league, member, act == "sit-out")
        case act:
            joining.set_weekly_table(member, act == "weekly-on")
    return _("Saved.")


@blueprint.get("/l/<token>/refuse")
def confirm_refusal(token: str) -> Page:
    _linked_member(token)
    return ask_to_stop_invitations()


@blueprint.post("/l/<token>/refuse")
@action(_linked_member, then=on_its_own_page)
def refuse(link: tuple[LeagueContext, Member, Player]) -> tuple[str, str]:
    league, member, player = link
    if member.state == Membership.INVITED:
        joining.withdraw(league, member)
    return stop_invitations(player)


def _own_place(league: LeagueContext, player: Player) -> dict[str, object]:
    """Return the player's place in the running season, unless they have none or are out."""
    entry = league.entry(league.running_season, player.id)
    division = league.division(entry.division_id) if entry else None
    if not (entry and division) or entry.id in division.out:
        return {}
    progress = league.format.progress(division, entry.id)
    return {"division": division, "entry": entry, "progress": progress}


def _league(key: str) -> LeagueContext:
    league_id = db().exec(select(League.id).where(League.signup_key == key)).first() or abort(404)
    return LeagueContext(site(), db(), league_id)
