"""The organiser's pages about people: the members, one member, and next season's divisions."""

import math
from itertools import groupby

from flask import Blueprint, abort, render_template, request

from pbem.db.tables import Membership, Player
from pbem.errors import RefusedError
from pbem.language import _, ngettext
from pbem.leagues import next_season
from pbem.leagues.formats.divisions.moves import move_member
from pbem.leagues.members import enrolling, inviting, organiser_actions, substitutes
from pbem.leagues.members.listing import divisions_of, listed_members, roster_csv, silent_names
from pbem.players.contacts import read_contact
from pbem.players.profiles import gets_mail
from pbem.text.plain import one_line
from pbem.web.actions import action
from pbem.web.actors import Organising, organiser
from pbem.web.forms import Choice, Form, Number, Text
from pbem.web.leagues.forms import outcome_text
from pbem.web.leagues.organising import asked_text, forecast_of, to_members
from pbem.web.leagues.organising import show as overview
from pbem.web.leagues.pager import asked_page
from pbem.web.responses import Page, download

blueprint = Blueprint("members", __name__, url_prefix="/leagues/<league_id>/organise")
blueprint.add_app_template_global(silent_names)
_MEMBERS = 100
_GROUPS = ("may_be_enrolled", "is_unreached", "is_slow", "is_silent")
_ONE = "/members/<int(max=2147483647):member_id>"


class EveryoneForm(Form):
    act = Choice("remind", "nudge")


class MemberForm(Form):
    act = Choice(
        "invite",
        "enrol",
        "correct",
        "replace",
        "uninvite",
        "withdraw-offer",
        "nudge",
        "sit-out",
        "play-on",
        "remove",
        "take-back",
        "into-season",
    )
    address = Text()
    reason = Text()


class MoveForm(Form):
    member = Number()
    level = Number()
    reason = Text()


@blueprint.get("/members")
def show(league_id: str) -> str:
    league, wanted = organiser(league_id).league, one_line(request.args.get("find", "")[:100])
    everyone, only = listed_members(league), request.args.get("only")
    divisions = divisions_of(league, everyone) if league.format.reads_divisions else {}
    found = [
        person
        for person in everyone
        if wanted.casefold() in f"{person.name} {person.member.typed_address or ''}".casefold()
        and (only not in _GROUPS or getattr(person, only))
    ]
    found.sort(key=lambda one: (divisions.get(one.player.id, (math.inf, "")), one.name.casefold()))
    shown = asked_page(found, "members", _MEMBERS)
    groups = groupby(shown.items, lambda one: divisions.get(one.player.id))
    return render_template(
        "pages/leagues/members.html",
        league=league,
        count=len(everyone),
        people=shown,
        groups=[(division, list(people)) for division, people in groups],
        has_divisions=bool(divisions),
    )


@blueprint.post("/members")
@action(organiser, page=overview)
def nudge_all(by: Organising) -> str:
    if EveryoneForm.read().act.data == "remind":
        return outcome_text(inviting.remind_all(by.league, by.player))
    if nudged := organiser_actions.nudge_the_slow(by.league, by.player):
        return ngettext("%(num)d nudge is on its way.", "%(num)d nudges are on their way.", nudged)
    return _("Nobody was nudged: they have had a nudge in the last day, or we can’t mail them.")


@blueprint.get("/members.csv")
def export(league_id: str) -> Page:
    league = organiser(league_id).league
    return download(roster_csv(league), f"members-{league.id}.csv", "text/csv")


@blueprint.get(_ONE)
def one(league_id: str, member_id: int) -> str:
    league = organiser(league_id).league
    member = organiser_actions.find_member(league, member_id)
    (person,) = listed_members(league, member.player_id)
    return render_template(
        "pages/leagues/one_member.html",
        league=league,
        person=person,
        may_replace=organiser_actions.resumable_entry(league, member),
        may_correct=inviting.may_correct(league, member),
        may_return=organiser_actions.entry_to_return_to(league, member),
    )


@blueprint.post(_ONE)
@action(organiser, page=one, then=to_members)
def manage(organising: Organising, member_id: int) -> str:
    league, by = organising
    form, member = MemberForm.read(), organiser_actions.find_member(league, member_id)
    (person,), reason = listed_members(league, member.player_id), form.reason.data
    name = person.name
    match form.act.data:
        case "invite":
            if member.state == Membership.ACTIVE and not person.stands_in_for:
                raise RefusedError(_("They are in the %(league)s already.", **league.words))
            inviting.invite(league, by, member)
            done = _("%(name)s has been invited again.", name=name)
        case "enrol":
            enrolling.enrol(league, by, member)
            done = _("%(name)s is in", name=name) + "."
        case "correct":
            member = organiser_actions.correct_address(
                league, by, member, read_contact(form.address.data)
            )
            done = _("The invitation for %(name)s now goes to the new address.", name=name)
        case "replace":
            entry = league.entry(league.running_season, member.player_id)
            contact = read_contact(form.address.data)
            return asked_text(
                substitutes.offer_place(league, by, entry.id if entry else 0, contact, reason)
            )
        case "uninvite":
            inviting.uninvite(league, by, member)
            return _("%(name)s is off the list.", name=name)
        case "withdraw-offer":
            substitutes.withdraw_offer(league, member)
            done = _("%(name)s is no longer asked to be a substitute.", name=name)
        case "nudge":
            organiser_actions.nudge(league, by, person.player)
            done = _("%(name)s has been nudged.", name=name)
        case "sit-out":
            organiser_actions.set_sitting_out(league, by, member, True)
            done = _("%(name)s sits out the next %(season)s.", name=name, **league.words)
        case "play-on":
            organiser_actions.set_sitting_out(league, by, member, False)
            done = _("%(name)s plays in the next %(season)s.", name=name, **league.words)
        case "remove":
            organiser_actions.remove(league, by, member, reason)
            done = _("%(name)s has been removed.", name=name)
        case "take-back":
            organiser_actions.take_back(league, by, member)
            done = _("%(name)s plays in the next %(season)s.", name=name, **league.words)
            if league.is_open_to_latecomers:
                done = _("%(name)s is back in the running %(season)s.", name=name, **league.words)
        case "into-season":
            organiser_actions.take_back_into_season(league, by, member, reason)
            done = _("%(name)s is back in the running %(season)s.", name=name, **league.words)
        case _other:
            abort(400)
    if gets_mail(league.session.get_one(Player, member.player_id)):
        return done
    return done + " " + _("We can’t mail them. Please reach them in some other way.")


@blueprint.get("/divisions")
def divisions(league_id: str) -> str:
    league = organiser(league_id).league
    drawn = next_season.next_draw(league) if league.has_next_season else []
    return render_template(
        "pages/leagues/divisions.html",
        league=league,
        drawn=drawn,
        people={one.player.id: one for one in listed_members(league)},
        forecast=forecast_of(league, [len(one.players) for one in drawn]),
    )


@blueprint.post("/divisions")
@action(organiser, page=divisions)
def move(by: Organising) -> str:
    league, form = by.league, MoveForm.read()
    member = organiser_actions.find_member(league, form.member.data)
    move_member(league, by.player, member, form.level.data, form.reason.data)
    name = league.name(member.player_id)
    return _("%(name)s has been moved. That is in the public log.", name=name)
