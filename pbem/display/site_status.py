"""The site's problems and what it still needs, in words for the operator and for every page."""

from typing import NamedTuple
from urllib.parse import urlsplit

from sqlmodel import Session, col, func, select

from pbem.club import Club
from pbem.db.site_values import Job, last_run
from pbem.db.tables import MailboxMessage, Match, Notice, NoticeStatus, SpentToken
from pbem.games import all_games
from pbem.language import _
from pbem.settings.formats import is_loopback
from pbem.site import Site
from pbem.upkeep.backups import daily_backups
from pbem.upkeep.health import Problem, ProblemKind


class ChecklistItem(NamedTuple):
    title: str
    is_done: bool
    advice: str


class GameTrouble(NamedTuple):
    key: str
    why: str
    match_ids: list[str]


def alerts(problems: list[Problem]) -> list[str]:
    """Return what every visitor is told: at most one line for mail out, and one for mail in."""
    delayed = _("Our mail is delayed just now. New turns wait for it.")
    unread = _("We can’t read replies just now. Nobody runs out of time.")
    kinds = (problem.kind for problem in problems if problem.kind is not ProblemKind.NO_SWEEP)
    return list(dict.fromkeys(delayed if kind.is_about_sending else unread for kind in kinds))


def problem_advice(kind: ProblemKind) -> tuple[str, str]:
    """Return a heading for the operator, and what to do."""
    restart = _("Restart pbem, or its worker if that runs apart, and look at its log.")
    return {
        ProblemKind.NO_SWEEP: (_("Deadlines are not being checked"), restart),
        ProblemKind.NO_SENDER: (_("Mail is not being sent"), restart),
        ProblemKind.NO_READER: (_("Replies are not being read"), restart),
        ProblemKind.SENDING: (
            _("Our mail cannot leave"),
            _(
                "A limit or an outage at your provider passes by itself, and then all mail goes "
                "out. Otherwise run “pbem setup” on the server, which tries the password."
            ),
        ),
        ProblemKind.REFUSING: (
            _("Our mail server refuses our mail"),
            _(
                "A limit at your provider passes by itself, and then all mail goes out within a "
                "minute. Otherwise ask your provider, and show them these words."
            ),
        ),
        ProblemKind.MAILBOX: (
            _("Replies cannot be read"),
            _(
                "All clocks stand until they can. An outage at your provider passes by itself. "
                "Otherwise run “pbem setup” on the server, which tries the password."
            ),
        ),
    }[kind]


def game_advice() -> str:
    return _(
        "The matches that this affects wait, and their clocks stand. Install or mend its package, "
        "and restart. The server’s log says more."
    )


def game_troubles(session: Session) -> list[GameTrouble]:
    """Return each fault that keeps a game from loading, or has set matches aside."""
    aside = select(Match.game, Match.fault, Match.id).where(col(Match.fault).is_not(None))
    aside = aside.where(col(Match.ended_at).is_(None))
    found: dict[tuple[str, str], list[str]] = {pair: [] for pair in all_games().faults.items()}
    for key, why, match_id in session.exec(aside.order_by(col(Match.id))):
        found.setdefault((key, why or ""), []).append(match_id)
    return [GameTrouble(key, why, match_ids) for (key, why), match_ids in found.items()]


def checklist(site: Site, session: Session) -> list[ChecklistItem]:
    """Return what a new site needs, each with whether it is done."""
    settings, club = site.settings, Club.load(session)
    url = urlsplit(settings.base_url or "")
    sent = select(Notice.id).where(col(Notice.settled_at).is_not(None))
    # What went to the built-in mailbox proves nothing.
    if kept_until := session.exec(select(func.max(MailboxMessage.at))).one():
        sent = sent.where(Notice.created_at > kept_until)
    has_sent = session.exec(sent.where(Notice.status == NoticeStatus.SENT).limit(1)).first()
    piped = select(SpentToken.key).where(col(SpentToken.key).startswith("mail:")).limit(1)
    has_read = last_run(session, Job.MAILBOX) or session.exec(piped).first()
    return [
        ChecklistItem(
            _("The site’s address"),
            url.scheme == "https" and not is_loopback(url.hostname or ""),
            _("Run “pbem setup” on the server, and give it the public address."),
        ),
        ChecklistItem(
            _("Mail out"),
            bool(settings.smtp and has_sent),
            _("This is done once the site has sent a mail. “pbem setup” sets up its mailbox."),
        ),
        ChecklistItem(
            _("Mail in"),
            bool(settings.reply_to and has_read),
            _("For moves by reply, run “pbem setup”, and give it a server for replies."),
        ),
        ChecklistItem(_("The site’s name"), bool(club.own_name), _("Give it one below.")),
        ChecklistItem(
            _("Legal pages"),
            club.has_imprint and club.has_privacy,
            _("Add an imprint and a privacy statement below. The manual lists what is stored."),
        ),
        ChecklistItem(
            _("Backups"),
            bool(daily_backups(settings)),
            _("One is made each day, once you have players. Copy them off this machine."),
        ),
    ]
