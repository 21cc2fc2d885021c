"""The page on which someone says whether they will be a league's second organiser."""

from flask import Blueprint, render_template
from sqlmodel import Session

from pbem.language import _
from pbem.leagues import organisers
from pbem.web.actions import write
from pbem.web.current import Page, message_page, see_other, site
from pbem.web.forms import Choice, Form
from pbem.web.guards import signed
from pbem.web.languages import speak_for

blueprint = signed(Blueprint("second_organiser", __name__, url_prefix="/o/<token>"))


class AnswerForm(Form):
    act = Choice("yes", "no")


@blueprint.get("")
def show(token: str) -> str:
    with site().db.reading() as db:
        league, asked, player = organisers.open_question(site(), db, token)
        speak_for(player)
        return render_template("pages/leagues/co_organise.html", league=league, asked=asked)


@blueprint.post("")
def answer(token: str) -> Page:
    def act(db: Session) -> bool:
        league, asked, player = organisers.open_question(site(), db, token)
        speak_for(player)
        organisers.answer(league, asked, player, AnswerForm.read().act.data == "yes")
        return asked.accepted

    if write(act):
        return see_other("second_organiser.show", token=token)
    return message_page(_("Thank you for answering"), _("We have told the organiser."))
