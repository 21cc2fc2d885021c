"""The mails that prove an address, and those about trouble with the site."""

from datetime import datetime
from textwrap import wrap

from pbem.display.problems import describe, missing_game_advice
from pbem.display.times import moment_text, span_text
from pbem.language import _
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Block, Buttons, Letter, Link, Text
from pbem.players.signing_in import LINK_LIFE, one_time_token, sign_in_code
from pbem.store.health import ProblemKind
from pbem.store.tables import FaultKind, MailFault
from pbem.store.tokens import Purpose


def sign_in(context: LetterContext) -> Letter:
    blocks = _one_time_link(context, Purpose.SIGN_IN, _("Sign in"))
    code = " ".join(wrap(sign_in_code(context.site, context.notice), 4))
    blocks.insert(-1, Text(_("Or type this code where you asked to sign in: %(code)s", code=code)))
    subject = _unlike_others(context, _("Your link to sign in to %(site)s", site=context.club.name))
    return Letter(subject, "", _("Sign in"), blocks)


def new_address(context: LetterContext) -> Letter:
    heading = _("Confirm your new address")
    blocks = _one_time_link(context, Purpose.NEW_ADDRESS, _("Use this address"))
    subject = _unlike_others(context, heading)
    return Letter(subject, "", heading, blocks, to=context.notice.details["to"])


def _unlike_others(context: LetterContext, subject: str) -> str:
    """Gmail folds a mail away under an earlier one with the same subject."""
    return f"{subject} (#{context.notice.message_key[:4].upper()})"


def _one_time_link(context: LetterContext, purpose: Purpose, label: str) -> list[Block]:
    token = one_time_token(context.site, purpose, context.player, context.notice)
    return [
        Text(_("This link works once, within %(time)s.", time=span_text(LINK_LIFE))),
        Buttons([Link(label, context.url(purpose, token))]),
        Text(_("If you didn’t ask for it, you can simply ignore this mail.")),
    ]


def restored(context: LetterContext) -> Letter:
    moment = datetime.fromisoformat(context.notice.details["to_time"])
    heading, time = _("We had to go back to a backup"), moment_text(moment, context.player.zone)
    blocks: list[Block] = [
        Text(_("Everything on this site is again as it was on %(time)s.", time=time), strong=True),
        Text(_("Any moves, matches and changes of settings since then are undone. We are sorry!")),
        Text(_("You have lost no time. Wherever it is your turn, you get a fresh mail.")),
        Buttons([Link(_("Go to your matches"), context.url(""))]),
    ]
    return Letter(f"{context.club.name}: {heading}", "", heading, blocks)


def trouble(context: LetterContext) -> Letter | None:
    topic, subject, why = (context.notice.details[key] for key in ("topic", "subject", "why"))
    if topic in list(FaultKind) and context.session.get(MailFault, topic) is None:
        return None
    hourly = _("It is tried again every hour. The server’s log says more.")
    heading, advice = {
        "backup": (_("The daily backup failed"), hourly),
        "match": (_("Match %(id)s was set aside", id=subject), hourly),
        "league": (_("League %(id)s was set aside", id=subject), hourly),
        "game": (_("The game “%(id)s” is missing", id=subject), missing_game_advice()),
        "message": (
            _("A mail in the mailbox cannot be read"),
            _("It is tried again for a day. Please look whether it holds a move."),
        ),
        "stuck": describe(ProblemKind.STUCK),
        "bouncing": describe(ProblemKind.BOUNCING),
        "mailbox": describe(ProblemKind.MAILBOX),
    }[topic]
    blocks: list[Block] = [
        Text(_("The cause: %(why)s", why=why)),
        Text(advice),
        Buttons([Link(_("Open the operator’s page"), context.url("operator"))]),
    ]
    return Letter(f"{context.club.name}: {heading}", "", heading, blocks)
