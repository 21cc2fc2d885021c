"""The operator's page."""

from flask import Blueprint, abort, flash, render_template, request
from sqlmodel import Session, col, func, or_, select

from pbem.accounts.closure import ban, is_deleted, lift_ban
from pbem.language import _
from pbem.mail.outgoing.queue import retry
from pbem.matches import outages
from pbem.matches.context import MatchContext
from pbem.matches.deadlines import resume
from pbem.players.profiles import one_line
from pbem.store.errors import RefusedError
from pbem.store.health import mail_fault
from pbem.store.locks import lock_player
from pbem.store.tables import League, Match, Notice, NoticeStatus, Player
from pbem.upkeep.backups import daily_backups
from pbem.web.context import Page, see_other, signed_in_player, site
from pbem.web.forms import (
    Form,
    OptionalNumber,
    Text,
)
from pbem.web.health import stalls
from pbem.web.writes import write_as_player

blueprint = Blueprint("operator", __name__, url_prefix="/operator")
_SHOWN = 50


class OperatorForm(Form):
    """Each button of the page posts one of these."""

    clocks = Text()
    retry = OptionalNumber()
    match = Text()
    ban = OptionalNumber()
    unban = OptionalNumber()


@blueprint.get("")
def show() -> Page:
    _require_operator(signed_in_player())
    now, wanted = site().now(), one_line(request.args.get("find", ""))[:100]
    queued = select(Notice.kind, func.count(), func.min(Notice.created_at))
    queued = queued.where(col(Notice.due_at).is_not(None)).group_by(col(Notice.kind))
    failed = select(Notice, Player).join(Player).where(Notice.status == NoticeStatus.FAILED)
    fits = (col(text).icontains(wanted, autoescape=True) for text in (Player.name, Player.address))
    players = select(Player).where(or_(*fits)).order_by(col(Player.id).desc()).limit(_SHOWN)
    with site().db.reading() as db:
        return render_template(
            "pages/operator.html",
            now=now,
            stalls=stalls(),
            mail_fault=mail_fault(db),
            queue=db.exec(queued).all(),
            failed=db.exec(failed.order_by(col(Notice.id).desc()).limit(_SHOWN)).all(),
            matches=db.exec(
                select(Match).where(col(Match.set_aside_until) > now).limit(_SHOWN)
            ).all(),
            leagues=db.exec(select(League).where(col(League.set_aside_until) > now)).all(),
            players=[player for player in db.exec(players) if not is_deleted(player)],
            stopped=outages.open_site_pause(db),
            backups=daily_backups(site().settings) if site().db.is_sqlite else None,
        )


@blueprint.post("")
def change() -> Page:
    write_as_player(_change, addresses=True)
    flash(_("Done."))
    return see_other("operator.show")


def _require_operator(player: Player) -> None:
    if not site().settings.is_operator(player.address):
        abort(404)


def _change(db: Session, operator: Player) -> None:
    _require_operator(operator)
    form, now = OperatorForm.read(), site().now()
    if form.clocks.data:
        (outages.stop_clocks if form.clocks.data == "stop" else outages.restart_clocks)(db, now)
    elif form.retry.data is not None:
        retry(db, form.retry.data, now)
    elif form.match.data:
        resume(MatchContext.load(db, one_line(form.match.data), now))
    elif form.ban.data is not None:
        ban(site(), db, _changeable_player(db, form.ban.data))
    elif form.unban.data is not None:
        lift_ban(_changeable_player(db, form.unban.data))
    else:
        abort(400)


def _changeable_player(db: Session, player_id: int) -> Player:
    player = lock_player(db, player_id) or abort(404)
    if site().settings.is_operator(player.address) or is_deleted(player):
        raise RefusedError(_("That account cannot be changed here."))
    return player
