"""The page on which someone says whether they will be a league's second organiser."""

from flask import Blueprint, render_template

from pbem.db.tables import Organiser, Player
from pbem.language import _
from pbem.leagues import organisers
from pbem.leagues.context import LeagueContext
from pbem.web.actions import action
from pbem.web.current import db, site
from pbem.web.forms import Choice, Form
from pbem.web.languages import speak_for
from pbem.web.responses import Page, message_page, see_other

blueprint = Blueprint("second_organiser", __name__, url_prefix="/o/<token>")


class AnswerForm(Form):
    act = Choice("yes", "no")


def _asked_organiser(token: str) -> tuple[LeagueContext, Organiser, Player]:
    league, asked, player = organisers.open_question(site(), db(), token)
    return league, asked, speak_for(player)


@blueprint.get("")
def show(token: str) -> str:
    league, asked, _player = _asked_organiser(token)
    return render_template("pages/leagues/co_organise.html", league=league, asked=asked)


def _thank(has_accepted: bool, token: str) -> Page:
    if has_accepted:
        return see_other("second_organiser.show", token=token)
    return message_page(_("Thank you for answering"), _("We have told the organiser."))


@blueprint.post("")
@action(_asked_organiser, then=_thank)
def answer(question: tuple[LeagueContext, Organiser, Player]) -> bool:
    league, asked, player = question
    organisers.answer(league, asked, player, AnswerForm.read().act.data == "yes")
    return asked.accepted
