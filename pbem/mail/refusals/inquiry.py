"""Finding out whose fault a refusal is.

It is the recipient's only on evidence: a status that says so, or another mail getting through
between two refusals of theirs while few others are refused alike. Else it is ours.
"""

from pbem.db.tables import Blame, FaultKind
from pbem.mail.doctor.probe import probe_mail
from pbem.mail.faults import clear_fault
from pbem.mail.outgoing import queue
from pbem.mail.outgoing.sender import Sender
from pbem.mail.outgoing.smtp import RefusalError, ServerError
from pbem.mail.refusals import blame
from pbem.mail.refusals.blame import Refused, others_blamed_alike
from pbem.mail.refusals.comparison import points_to_us
from pbem.mail.refusals.server_words import Sign, are_alike, blames_recipient
from pbem.site import Site

_MOST_SUSPECTS = 3


def inquire(sender: Sender, first: Refused) -> None:
    """Judge a refusal, trying other mail if need be. Raise `ServerError` if we are refused."""
    site = sender.site
    if _judge_at_once(site, first):
        return
    suspects = [first]
    try:
        if _other_mail_gets_through(sender, suspects):
            verdict = Blame.THEIRS
        elif not _points_to_us(site, first, suspects) and _own_address_is_accepted(sender, first):
            verdict = Blame.PRESUMED
            clear_fault(site, FaultKind.SENDING)
        else:
            blame.undo_verdicts(site, first.error.words)
            raise ServerError(first.error.words)
        verdicts = [Blame.OURS if _points_to_us(site, s, suspects) else verdict for s in suspects]
        for own_verdict in verdicts:
            _try_again(sender, suspects.pop(0), own_verdict)
    finally:
        for suspect in suspects:
            queue.release(site, suspect.claim, suspect.error.words)


def _judge_at_once(site: Site, refused: Refused) -> bool:
    """Blame the recipient if a status or an earlier verdict says so. Return whether one did."""
    notice, error = refused.notice, refused.error
    was_theirs = notice.blame in (Blame.THEIRS, Blame.PRESUMED)
    if was_theirs and are_alike(notice.error or "", error.words):
        blame.blame_recipient(site, refused, Blame(notice.blame or ""))
    elif blames_recipient(error.words) and not others_blamed_alike(site, refused, Blame.PRESUMED):
        blame.blame_recipient(site, refused, Blame.PRESUMED)
    else:
        return False
    return True


def _other_mail_gets_through(sender: Sender, suspects: list[Refused]) -> bool:
    """Try mail to other players until one leaves. Add those that are refused to the suspects."""
    site = sender.site
    while len(suspects) < _MOST_SUSPECTS:
        claimed = queue.claim(site, [s.notice.player_id for s in suspects], least_tried=True)
        if claimed is None:
            break
        mail = sender.write(claimed)
        if mail is None:
            continue
        refused = sender.deliver(claimed, mail)
        if refused is None:
            return True
        if _is_like_any(refused, suspects) or not _judge_at_once(site, refused):
            suspects.append(refused)
    return False


def _is_like_any(refused: Refused, others: list[Refused]) -> bool:
    return any(are_alike(refused.error.words, other.error.words) for other in others)


def _points_to_us(site: Site, refused: Refused, suspects: list[Refused]) -> bool:
    now, error = site.now(), refused.error
    alike = {s.notice.player_id: now for s in suspects if _is_like_any(s, [refused])}
    with site.db.reading() as session:
        return points_to_us(session, now, error.words, error.sign, alike)


def _own_address_is_accepted(sender: Sender, refused: Refused) -> bool:
    """Return whether mail to ourselves gets past the step at which this was refused."""
    site, error = sender.site, refused.error
    own = site.settings.reply_to or site.settings.mail_from.addr_spec
    try:
        if error.at_recipient:
            sender.transport.try_recipient(own)
        else:
            sender.transport.send(probe_mail(site, own, site.random_id(12)))
    except RefusalError as own_error:
        # Our own address may simply not exist. That proves nothing, so the words decide.
        is_no_test = own_error.sign is Sign.BAD_ADDRESS and not are_alike(
            own_error.words, error.words
        )
        return is_no_test and error.sign is not Sign.NONE
    return True


def _try_again(sender: Sender, suspect: Refused, verdict: Blame) -> None:
    """Act on the verdict only if the mail is refused again, as a throttle may have lifted."""
    again = sender.deliver(suspect.claim, suspect.mail)
    if again is None:
        return
    if verdict is Blame.OURS or not _is_like_any(again, [suspect]):
        blame.blame_us(sender.site, again.claim, again.error.words)
    else:
        blame.blame_recipient(sender.site, again, verdict)
