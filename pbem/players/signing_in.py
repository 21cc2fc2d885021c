"""Signing in by a mailed link, or by the code beside it."""

import hashlib
import hmac
from datetime import UTC, datetime, timedelta

from sqlmodel import Session, col, select

from pbem.db import mails
from pbem.db.limits import DAY, HOUR, Limit, inbox_of
from pbem.db.notices import notify, queued_notice, settle
from pbem.db.once import spend_once
from pbem.db.tables import Notice, NoticeStatus, Player, SpentToken
from pbem.db.tokens import DeadLinkError, Purpose
from pbem.errors import RefusedError
from pbem.language import _, current_language
from pbem.players.invitation_limits import find_refusals
from pbem.players.profiles import find_player, player_for
from pbem.site import Site

LINK_LIFE = timedelta(minutes=30)
_TO_ONE_INBOX = Limit("sign-in-to", {HOUR: 5, DAY: 15})
_FROM_ONE_SENDER = Limit("sign-in-from", {HOUR: 60, DAY: 300})
_GUESSES_FOR_ONE_INBOX = Limit("code-for", {HOUR: 5, DAY: 15})
_GUESSES_OF_ONE_SENDER = Limit("code-from", {HOUR: 60})


def request_sign_in(site: Site, session: Session, address: str, sender: str) -> None:
    """Mail a link if this clean address may sign in. The caller is not told whether it may."""
    now = site.now()
    spend_link_mail(session, address, sender, now)
    is_operator = site.settings.is_operator(address)
    # Whoever refused invitations was told that they can sign in to change their mind.
    is_known = find_player(session, address) or find_refusals(session, [address])
    if site.settings.open_signup or is_operator or is_known:
        player = player_for(session, address)
        mail = mails.SignIn(language=current_language())
        notify(session, now, mail, [player.id], site.random_id(12))


def spend_link_mail(session: Session, address: str, sender: object, now: datetime) -> None:
    """Count a mail with a one-time link against the sender's limit and the address's."""
    too_many = _("You have asked for too many mails. Please try again later.")
    _FROM_ONE_SENDER.spend(session, sender, now, too_many)
    enough = _("That address has had several links from us. Use the newest, or try again later.")
    _TO_ONE_INBOX.spend(session, inbox_of(address), now, enough)


def one_time_token(site: Site, purpose: Purpose, holder: Player, notice: Notice) -> str:
    """Return a notice's token. Its life begins now, so a slow outbox does not use it up."""
    expires_at = int((site.now() + LINK_LIFE).timestamp())
    return site.signer.sign(purpose, holder, notice.id, expires_at, nonces=[notice.nonce])


def unmailed_link(site: Site, session: Session, player: Player) -> str:
    """Return a link to sign in with. Its notice only gives it a number, and is never sent."""
    if (base_url := site.base_url(session)) is None:
        raise RefusedError("the site has no address yet: run `pbem setup` or `pbem serve`")
    notice = queued_notice(session, site.now(), mails.SignIn(), player.id, site.random_id(12))
    settle(notice, NoticeStatus.DROPPED, site.now())
    return f"{base_url}/{Purpose.SIGN_IN}/{one_time_token(site, Purpose.SIGN_IN, player, notice)}"


def read_one_time_token(
    site: Site,
    session: Session,
    purpose: Purpose,
    token: str,
    spend: bool = False,
    browser: str = "",
) -> tuple[Player, int]:
    """Return the holder, and the id of the notice that carried the token.

    `browser` is a secret from the cookie. The browser that spent the token may use it again.
    """
    claim = site.signer.read(session, purpose, token)
    notice_id, expires_at = claim.numbers[0], datetime.fromtimestamp(claim.numbers[1], UTC)
    key = _spent_key(purpose, notice_id, claim.holder)
    # A token that expires over a day from now was made while the system's clock was ahead.
    if not site.now() <= expires_at <= site.now() + DAY:
        raise DeadLinkError(_("This link has expired. Please ask for a new one."))
    own_key = f"{key}:{site.signer.derive(browser)}"
    spent_here = bool(browser) and session.get(SpentToken, own_key) is not None
    if session.get(SpentToken, key) and not spent_here:
        raise DeadLinkError(_("This link has already been used. Please ask for a new one."))
    if spend:
        # A repeated mail carries a later expiry for the same notice.
        for spent in (key, own_key):
            spend_once(session, spent, expires_at + DAY)
    return claim.holder, notice_id


def sign_in(site: Site, session: Session, token: str, browser: str) -> Player:
    player, notice_id = read_one_time_token(
        site, session, Purpose.SIGN_IN, token, spend=True, browser=browser
    )
    return _admit(player, session.get(Notice, notice_id))


def language_of_mail(player: Player, notice: Notice | None) -> str:
    """Return the player's language or, for a sign-in mail, the one in which it was asked for."""
    mail = notice and mails.contents_of(notice)
    return (isinstance(mail, mails.SignIn) and mail.language) or player.language


def sign_in_code(site: Site, notice: Notice) -> str:
    """Return the eight digits that a sign-in mail shows beside its link."""
    digest = hashlib.sha256(site.signer.derive(f"code {notice.message_key}").encode()).digest()
    return f"{int.from_bytes(digest) % 10**8:08}"


def sign_in_by_code(
    site: Site, session: Session, address: str, typed: str, sender: str
) -> Player | None:
    """Spend the code and its link, and return the player.

    A wrong code returns None, since raising would roll back the count of guesses.
    """
    now, inbox = site.now(), inbox_of(address)
    too_many = _("That was too many tries. Please use the link in the mail, or try again later.")
    _GUESSES_OF_ONE_SENDER.spend(session, sender, now, too_many)
    _GUESSES_FOR_ONE_INBOX.spend(session, inbox, now, too_many)
    player = find_player(session, address)
    if player is None or player.banned:
        return None
    fresh = select(Notice).where(
        Notice.player_id == player.id,
        Notice.kind == mails.SignIn.kind,
        Notice.link_generation == player.link_generation,
        col(Notice.settled_at) >= now - LINK_LIFE,
    )
    digits = "".join(str(int(sign)) for sign in typed if sign.isdecimal())
    for notice in session.exec(fresh).all():
        key = _spent_key(Purpose.SIGN_IN, notice.id, player)
        is_right = hmac.compare_digest(digits, sign_in_code(site, notice))
        if is_right and spend_once(session, key, now + LINK_LIFE + DAY):
            _GUESSES_FOR_ONE_INBOX.refund(session, inbox)
            return _admit(player, notice)
    return None


def _admit(player: Player, notice: Notice | None) -> Player:
    player.member = True
    if not player.introduced:  # They have only inherited their host's language.
        player.language = language_of_mail(player, notice)
    return player


def _spent_key(purpose: Purpose, notice_id: int, holder: Player) -> str:
    return f"{purpose}:{notice_id}:{holder.id}"
