"""The page on which an organiser enrols someone whose unclear answer we have passed on."""

from flask import Blueprint, render_template

from pbem.db.tables import Member, Player
from pbem.language import _
from pbem.leagues.members import enrolling
from pbem.leagues.members.joining import known_as
from pbem.web.actions import action
from pbem.web.actors import Organising
from pbem.web.current import db, site
from pbem.web.languages import speak_for

blueprint = Blueprint("enrolling", __name__, url_prefix="/e/<token>")


def _linked_member(token: str) -> tuple[Organising, Member]:
    league, by, member = enrolling.open_enrolment(site(), db(), token)
    return Organising(league, speak_for(by)), member


@blueprint.get("")
def show(token: str) -> str:
    (league, _by), member = _linked_member(token)
    name = known_as(member, db().get_one(Player, member.player_id), league.name(member.player_id))
    return render_template(
        "pages/leagues/enrol.html",
        league=league,
        member=member,
        name=name,
        may_enrol=enrolling.may_enrol(league, member),
    )


@blueprint.post("")
@action(_linked_member, page=show)
def enrol(link: tuple[Organising, Member]) -> str:
    (league, by), member = link
    enrolling.enrol(league, by, member)
    return _("They are told by mail.")
