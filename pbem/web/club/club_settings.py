"""The operator's forms for the site's name, texts and visibility."""

from flask import Blueprint, abort, flash
from sqlmodel import Session
from wtforms import StringField

from pbem.language import _
from pbem.store.club import KEYS
from pbem.store.errors import RefusedError
from pbem.store.site import set_site_value
from pbem.store.tables import Player
from pbem.upkeep.club_settings import set_club_value
from pbem.web.actions import write_as_player
from pbem.web.club.operator import HIDES_CHECKLIST, require_operator, show
from pbem.web.current import Page, refusal_status, see_other, signed_in_player
from pbem.web.forms import Choice, Form
from pbem.web.guards import takes_a_file

blueprint = Blueprint("club_settings", __name__, url_prefix="/operator/site")


class ClubForm(Form):
    key = Choice(*KEYS, HIDES_CHECKLIST)
    value = StringField(default="")  # It has a limit of its own.


@blueprint.post("")
@takes_a_file  # A privacy statement can be as long as one.
def change() -> Page:
    def act(db: Session, operator: Player) -> None:
        require_operator(operator)
        form = ClubForm.read()
        if not isinstance(form.value.data, str):
            abort(400)
        if form.key.data == HIDES_CHECKLIST:
            set_site_value(db, HIDES_CHECKLIST, "yes")
        else:
            set_club_value(db, form.key.data, form.value.data)

    require_operator(signed_in_player())
    try:
        write_as_player(act)
    except RefusedError as error:
        return show(error), refusal_status(error)
    flash(_("Saved."))
    return see_other("operator.show")
