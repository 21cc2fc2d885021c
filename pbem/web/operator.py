"""The operator's page."""

from flask import Blueprint, abort, flash, render_template, request
from sqlmodel import Session, col, func, or_, select

from pbem.accounts.closure import ban, is_deleted
from pbem.language import _
from pbem.mail.outgoing.queue import retry
from pbem.matches import outages
from pbem.matches.context import MatchContext
from pbem.players.profiles import one_line
from pbem.store.errors import RefusedError
from pbem.store.health import mail_fault
from pbem.store.tables import League, Match, Notice, NoticeStatus, Player
from pbem.upkeep.backups import daily_backups
from pbem.web.context import Page, number_in, see_other, signed_in_player, site
from pbem.web.health import stalls

blueprint = Blueprint("operator", __name__, url_prefix="/operator")
_SHOWN = 50


@blueprint.before_request
def only_the_operator() -> None:
    if not site().settings.is_operator(signed_in_player().address):
        abort(404)


@blueprint.get("")
def show() -> Page:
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
def act() -> Page:
    if "clocks" in request.form:
        (outages.stop_clocks if request.form["clocks"] == "stop" else outages.restart_clocks)(
            site()
        )
    else:
        with site().db.writing() as db:
            _change(db)
    site().wake_sender()
    flash(_("Done."))
    return see_other("operator.show")


def _change(db: Session) -> None:
    form, now = request.form, site().now()
    if "retry" in form:
        notice = db.get(Notice, number_in("retry"), with_for_update=True) or abort(404)
        if notice.status == NoticeStatus.FAILED:
            retry(db, notice, now)
    elif "match" in form:
        MatchContext.load(db, one_line(form["match"]), now, lock=True).row.set_aside_until = None
    else:
        player = db.get(Player, number_in("ban" if "ban" in form else "unban")) or abort(404)
        if site().settings.is_operator(player.address) or is_deleted(player):
            raise RefusedError(_("That account cannot be changed here."))
        if "ban" in form:
            ban(site(), db, player)
        else:
            player.banned = False
