"""The operator's page."""

from flask import Blueprint, abort, render_template, request
from sqlmodel import col, or_, select, update
from wtforms import StringField

from pbem.accounts.closing import ban, delete_account, lift_ban
from pbem.accounts.delivery import resume_mail, stop_mail
from pbem.accounts.links import change_address
from pbem.club import KEYS, club_text, set_club_value
from pbem.db.losses import backups_in
from pbem.db.site_values import Job, last_run, set_site_value, site_value
from pbem.db.tables import League, MailTrouble, Match, Player
from pbem.display.site_status import checklist, game_advice, game_troubles, problem_advice
from pbem.errors import RefusedError
from pbem.language import _
from pbem.mail import undelivered
from pbem.mail.outgoing import throttling
from pbem.matches import outages
from pbem.players.profiles import is_deleted
from pbem.text.addresses import clean_address
from pbem.text.plain import one_line
from pbem.web.actions import action
from pbem.web.actors import site_operator
from pbem.web.club.health import current_problems
from pbem.web.current import db, site
from pbem.web.forms import Checkbox, Choice, Form, OptionalNumber, Text
from pbem.web.guards import takes_a_file

blueprint = Blueprint("operator", __name__, url_prefix="/operator")
_HIDES_CHECKLIST = "hides_checklist"
_SHOWN = 20


class OperatorForm(Form):
    """Each button of the page posts one of these."""

    clocks = Text()
    retry_all = Checkbox()
    working = OptionalNumber()
    dead = OptionalNumber()
    mend = OptionalNumber()
    address = Text()
    game = Text()
    ban = OptionalNumber()
    unban = OptionalNumber()
    erase = OptionalNumber()


class ClubForm(Form):
    key = Choice(*KEYS, _HIDES_CHECKLIST)
    value = StringField(default="")  # It has a limit of its own.


@blueprint.get("")
def show() -> str:
    site_operator()
    now, wanted = site().now(), one_line(request.args.get("find", ""))[:100]
    fits = (col(text).icontains(wanted, autoescape=True) for text in (Player.name, Player.address))
    players = select(Player).where(or_(*fits)).order_by(col(Player.id).desc()).limit(_SHOWN)
    return render_template(
        "pages/operator.html",
        now=now,
        game_troubles=game_troubles(db()),
        game_advice=game_advice(),
        checklist=checklist(site(), db()),
        hides_checklist=site_value(db(), _HIDES_CHECKLIST),
        club_texts={key: club_text(db(), key) for key in KEYS},
        problems=current_problems(),
        problem_advice=problem_advice,
        waiting=undelivered.waiting_players(db(), now),
        unreached=undelivered.unreached(db()),
        queue=undelivered.waiting_mail(db(), now),
        leagues=list(db().exec(select(League).where(col(League.set_aside_until) > now))),
        most_shown=_SHOWN,
        players=[player for player in db().exec(players) if not is_deleted(player)],
        stopped=outages.operators_pause(db()),
        newest_backup=next(iter(backups_in(site().settings)), None),
        backed_up_at=last_run(db(), Job.BACKUP),
    )


@blueprint.post("")
@action(site_operator, page=show)
def change(_operator: Player) -> str:
    form, now = OperatorForm.read(), site().now()
    trying = _("We are trying again. Reload this page in a moment to see how it went.")
    if form.clocks.data:
        (outages.stop_clocks if form.clocks.data == "stop" else outages.restart_clocks)(db(), now)
    elif form.retry_all.data:
        throttling.retry_all(site(), db())
        return trying
    elif form.working.data is not None:
        resume_mail(db(), _mailable_player(form.working.data), now)
        return trying
    elif form.dead.data is not None:
        stop_mail(db(), _mailable_player(form.dead.data), MailTrouble.FAILURES, now)
    elif form.mend.data is not None:
        _mend_address(form.mend.data, clean_address(form.address.data))
        return _("The address is changed.")
    elif form.game.data:
        aside = col(Match.game) == one_line(form.game.data), col(Match.fault).is_not(None)
        db().exec(update(Match).where(*aside).values(check_at=now))
        return trying
    elif form.ban.data is not None:
        ban(site(), db(), _changeable_player(form.ban.data))
    elif form.unban.data is not None:
        lift_ban(_changeable_player(form.unban.data))
    elif form.erase.data is not None:
        delete_account(site(), db(), _changeable_player(form.erase.data))
        return _("The account has been erased.")
    else:
        abort(400)
    return _("Done.")


@blueprint.post("/site")
@takes_a_file  # A privacy statement can be as long as one.
@action(site_operator, page=show)
def change_site(_operator: Player) -> str:
    form = ClubForm.read()
    if not isinstance(form.value.data, str):
        abort(400)
    if form.key.data == _HIDES_CHECKLIST:
        set_site_value(db(), _HIDES_CHECKLIST, "yes")
    else:
        set_club_value(db(), form.key.data, form.value.data)
    return _("Saved.")


def _mend_address(player_id: int, address: str) -> None:
    player = _changeable_player(_mailable_player(player_id).id)
    if player.banned:
        raise RefusedError(_("That account cannot be changed here."))
    if address == player.address:
        raise RefusedError(_("That is the same address."))
    change_address(site(), db(), player, address)


def _mailable_player(player_id: int) -> Player:
    player = db().get(Player, player_id) or abort(404)
    if player.mail_trouble == MailTrouble.COMPLAINT:
        raise RefusedError(_("They reported our mail as spam. Only they can turn it on again."))
    return player


def _changeable_player(player_id: int) -> Player:
    player = db().get(Player, player_id) or abort(404)
    if site().settings.is_operator(player.address) or is_deleted(player):
        raise RefusedError(_("That account cannot be changed here."))
    return player
