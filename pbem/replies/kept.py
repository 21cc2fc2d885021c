"""Playing the replies that were kept while their game did not work."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import Session, col, select

from pbem.db.engine import PASSING_FAULTS
from pbem.db.tables import KeptReply, Player
from pbem.language import speaking
from pbem.matches.faults import kind_and_place
from pbem.replies.conversation import Conversation
from pbem.replies.reading import Origin, only_suggest, read_reply
from pbem.site import Site

log = logging.getLogger(__name__)


def play_kept_replies(site: Site, session: Session, match_id: str) -> None:
    for kept in _kept_for(session, match_id):
        _play(site, session, kept)


def play_replies_kept_for_leagues(site: Site) -> None:
    """Try each again after a restart, which may have brought its game back."""
    with site.db.writing() as session:
        for kept in _kept_for(session, None):
            try:
                with session.begin_nested():
                    _play(site, session, kept)
            except PASSING_FAULTS:
                raise
            except Exception as error:  # It must not keep the site from starting.
                log.warning("a kept reply goes on waiting: %s", kind_and_place(error))


def _kept_for(session: Session, match_id: str | None) -> Sequence[KeptReply]:
    own = select(KeptReply).where(KeptReply.match_id == match_id)
    return session.exec(own.order_by(col(KeptReply.id))).all()


def _play(site: Site, session: Session, kept: KeptReply) -> None:
    session.delete(kept)
    player = session.get_one(Player, kept.player_id)
    if player.banned:
        return
    origin = Origin(
        player.id,
        kept.seat_id,
        kept.step,
        link_generation=player.link_generation,
        notice_id=kept.notice_id,
    )
    # It is read as of the day that it came, when the question that it answers was still open.
    then = replace(site, now=lambda: kept.received_at)
    reply = read_reply(then, session, origin, kept.lines, was_cut=False)
    if kept.is_in_doubt:
        only_suggest(reply.parts)
    with speaking(player.language):
        times = kept.written_at, site.now()
        Conversation(site, session, player, origin, reply, kept.key, kept.thread, *times).act()
