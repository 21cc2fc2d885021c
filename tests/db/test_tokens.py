from itertools import permutations
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from pbem.db.tables import Player
from pbem.db.tokens import REPLY_TOKEN, BadLinkError, Claim, DeadLinkError, Purpose, Signer

SIGNER = Signer(b"a key")
ADA = Player(id=7, link_generation=2, nonce="")
NOT_OURS = r"^This link is incomplete, or it is not one of ours\. Try it again from the mail\.$"
SWITCHED_OFF = r"^This link has been switched off\. Use the one in your newest mail, or sign in\.$"


def read(purpose, token, players=(ADA,)):
    rows = {(Player, player.id): player for player in players}
    with patch("pbem.db.tokens._nonces", return_value=[]):
        return SIGNER.read(SimpleNamespace(info={}, get=lambda *key: rows.get(key)), purpose, token)


def test_tokens_are_spelled_as_in_the_mails_that_have_left():
    assert (
        SIGNER.sign(Purpose.MOVE, ADA, 12, 0, 31, text="play B")
        == "1-7-2-12-0-31.play.B-cg5jdima2kfnnly7ngyyee2x"
    )
    assert SIGNER.sign(Purpose.AWAY, ADA) == "1-7-2-zioyfn3rgrowur2557b5krly"
    assert SIGNER.sign(Purpose.REPLY, ADA, 12, 0, 31) == "1-7-2-12-0-31-6wlxoymlj54ubkut"


@pytest.mark.parametrize("purpose", Purpose)
def test_a_token_reads_back_as_it_was_signed(purpose):
    assert read(purpose, SIGNER.sign(purpose, ADA)) == Claim(ADA, (), "")
    token = SIGNER.sign(purpose, ADA, 12, 0, text="take 1 gold")
    assert read(purpose, token) == Claim(ADA, (12, 0), "take 1 gold")


def test_no_purpose_reads_the_token_of_another():
    # Two names for one value would be one purpose, which the loop below could not tell.
    assert len(Purpose.__members__) == len(Purpose)
    for made_for, used_for in permutations(Purpose, 2):
        token = SIGNER.sign(made_for, ADA, 12, 0, 31)
        for tried in (token, REPLY_TOKEN.match(token)[0]):
            with pytest.raises(BadLinkError, match=NOT_OURS):
                read(used_for, tried)


@pytest.mark.parametrize("nonces", [[], ["of a seat"]])
def test_a_token_that_is_changed_cut_short_or_signed_with_another_key_is_not_ours(nonces):
    token = SIGNER.sign(Purpose.MOVE, ADA, 12, text="play B", nonces=nonces)
    assert len(token) == len("1-7-2-12.play.B-") + 24
    changed = [
        f"{token[:n]}{'4' if c == '3' else '3'}{token[n + 1 :]}" for n, c in enumerate(token)
    ]
    short = [token[:n] for n in range(len(token))]
    for tried in (*changed, *short, Signer(b"theirs").sign(Purpose.MOVE, ADA, 12, text="play B")):
        with pytest.raises(BadLinkError, match=NOT_OURS):
            read(Purpose.MOVE, tried)


@pytest.mark.parametrize(
    ("players", "why"),
    [
        ([Player(id=7, link_generation=3)], SWITCHED_OFF),
        ([], "gone back to a backup"),
        ([Player(id=7, link_generation=1)], "gone back to a backup"),
        ([Player(id=7, link_generation=2, nonce="someone new")], "gone back to a backup"),
    ],
)
def test_a_token_dies_with_its_holder_or_their_generation(players, why):
    with pytest.raises(DeadLinkError, match=why):
        read(Purpose.AWAY, SIGNER.sign(Purpose.AWAY, ADA), players)
