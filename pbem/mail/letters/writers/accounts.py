"""The mails that prove an address, and the one that tells the operator of trouble."""

from dataclasses import replace
from textwrap import wrap

from pbem.db import mails
from pbem.db.tables import FaultKind, MailFault
from pbem.db.tokens import Purpose
from pbem.display.site_status import game_advice, problem_advice
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Letter
from pbem.mail.letters.templates import fill, writer
from pbem.mail.undelivered import unreached
from pbem.players.signing_in import LINK_LIFE, one_time_token, sign_in_code
from pbem.upkeep.health import ProblemKind


@writer.register
def sign_in(mail: mails.SignIn, context: LetterContext) -> Letter:
    code = " ".join(wrap(sign_in_code(context.site, context.notice), 4))
    return _with_one_time_link(context, Purpose.SIGN_IN, code=code)


@writer.register
def new_address(mail: mails.NewAddress, context: LetterContext) -> Letter:
    return replace(_with_one_time_link(context, Purpose.NEW_ADDRESS), to=mail.to)


def _with_one_time_link(context: LetterContext, purpose: Purpose, **values: object) -> Letter:
    token = one_time_token(context.site, purpose, context.player, context.notice)
    letter = fill(context, url=context.url(purpose, token), life=LINK_LIFE, **values)
    # Gmail folds a mail away under an earlier one with the same subject.
    return replace(letter, subject=f"{letter.subject} (#{context.notice.message_key[:4].upper()})")


@writer.register
def trouble(mail: mails.Trouble, context: LetterContext) -> Letter | None:
    if mail.topic in list(FaultKind) and context.session.get(MailFault, mail.topic) is None:
        return None
    if mail.topic == "unreached":
        failing = [one for one in unreached(context.session) if not one.player.mail_trouble]
        is_news = failing and not context.notice.first_refused_at  # Else all mail was failing.
        return fill(context, "trouble-unreached", failing=failing) if is_news else None
    return fill(
        context,
        problem_advice=problem_advice,
        ProblemKind=ProblemKind,
        game_advice=game_advice(),
    )
