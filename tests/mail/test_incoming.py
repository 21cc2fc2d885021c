"""What a mail is read as. Nothing is played here."""

import json
from email import policy
from email.message import EmailMessage

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pbem.mail.incoming.receiving import receive
from tests.support.commands import pbem
from tests.support.samples import EXPECTED, conquest_turn, sample

DECOY = "Your turn.\nattack peru brazil\nresign\n"
HTML_DECOY = "<p>Your turn.</p><div>attack peru brazil</div>"


@pytest.fixture
def turn_mail(world):
    return conquest_turn(world)[1]


def read(world, raw):
    reading = receive(world.site, raw, dry_run=True)
    moves = [str(move) for part in reading.reply.parts for move in part.moves]
    guesses = [str(move) for part in reading.reply.parts for m in part.suggestions for move in m]
    suggested = {"suggested": guesses} if guesses else {}
    return {"kind": reading.kind, "moves": moves, **suggested}


def written(mail, text, subtype="plain", **headers):
    message = EmailMessage(policy.SMTP)
    for name, value in {"To": mail.message["Reply-To"], "Subject": "Re: x", **headers}.items():
        message[name.replace("_", "-")] = value
    message.set_content(text, subtype=subtype)
    return message.as_bytes()


def test_every_sample(world, turn_mail):
    world.change_player("Ada", name="Robin")
    world.change_player("Ben", name="Robin")
    assert {name: read(world, sample(name, turn_mail)) for name in EXPECTED} == EXPECTED
    with_line_feeds = {name: sample(name, turn_mail).replace(b"\r\n", b"\n") for name in EXPECTED}
    assert {name: read(world, raw) for name, raw in with_line_feeds.items()} == EXPECTED


def test_quotes_without_marks(world, turn_mail):
    for text in (
        "stop\n\n    On Tuesday, 3 March 2026, 09:14:02 GMT, pbem <a@example.org> wrote:  \n\n",
        "stop\nLe 3 mars 2026, pbem a écrit :\n",
        "stop-------- Original message --------From: pbem\n",
        "stop\n\nDe : pbem\nEnvoyé : mardi\nObjet : x\n\n",
        "stop\nLähettäjä: pbem <a@example.org>\nLähetetty: tiistai\nAihe: x\n",
        "stop\n" + turn_mail.text,
        "stopSent from my Galaxy-------- Original message --------From: pbem\n",
        "stop    On Tuesday, 3 March 2026, 09:14:02 GMT, pbem <a@example.org> wrote:\n",
        "My move:\nstop\n-- \n",
        "-----Original Message-----\nFrom: a@example.org\nSent: today\n> Your turn\nstop\n-- \n",
    ):
        assert read(world, written(turn_mail, text + DECOY))["moves"] == ["stop"], text
    for html in (
        f"<style>p{{}}</style>St<b>op</b><blockquote><div>{HTML_DECOY}</div></blockquote>",
        f'<div class="yahoo_quoted"><div>{HTML_DECOY}</div></div><p>stop</p>',
        f'stop<hr><div id="divRplyFwdMsg"></div>{HTML_DECOY}',
        "<s>attack peru brazil</s> stop",
        f'<div>stop</div><div name="messageReplySection">{HTML_DECOY}</div>',
        f"<p>stop</p>{turn_mail.html}{HTML_DECOY}",
    ):
        assert read(world, written(turn_mail, html, "html"))["moves"] == ["stop"], html


def test_robots(world, turn_mail):
    for headers in (
        {"Precedence": "auto_reply"},
        {"X_Autoreply": "yes"},
        {"Return_Path": "<>"},
        {"Auto_Submitted": "auto-notified; owner-email=ada@example.org"},
        {"From": "owner-chess@example.org"},
        {"From": "do_not_reply+7@example.org"},
        {"Delivered_To": "Autoresponder"},
        {"X_Apple_Action": "VACATION"},
        {"Subject": "Auto: Conquest"},
        {"Subject": "[EXT] Automatische Antwort: Conquest"},
        {"Subject": "[Auto-Reply] Re: Conquest"},
        {"Subject": "Out of Office: Conquest"},
        {"Subject": "Out of Office AutoReply: Conquest"},
        {"Subject": "Ada is out of the office."},
        {"Subject": "Re: Conquest (Out of Office)"},
    ):
        assert read(world, written(turn_mail, "stop", **headers)) == {
            "kind": "automatic",
            "moves": [],
        }
    assert read(world, written(turn_mail, "I am out of the office."))["kind"] == "reply"
    assert read(world, written(turn_mail, "This is an automated response.\nSTOP"))["moves"] == []
    assert read(world, written(turn_mail, "I was out of office. What now?"))["kind"] == "reply"
    person = {
        "From": "postmaster@example.net",
        "Auto_Submitted": "no",
        "Subject": "Re: Conquest with Out of office: your turn 1",
    }
    assert read(world, written(turn_mail, "stop", **person))["kind"] == "reply"


def test_a_holiday_or_a_forwarding_rule_makes_no_robot(world, turn_mail):
    forwarded = {"Auto_Submitted": "auto-forwarded", "Return_Path": "<>"}
    for text, headers in (
        ("Stop. I am on holiday from tomorrow.", {}),
        ("I’m away until Monday. Stop", {}),
        ("Stop, I'll be out of the office next week", {"Subject": "Vacation"}),
        ("stop. Ich bin ab morgen im Urlaub.", {"Subject": "Urlaub"}),
        ("stop\nDiese E-Mail wurde automatisch auf Viren geprüft.", {}),
        ("stop\nDiese E-Mail wurde automatisch geprüft.", {}),
        ("stop", forwarded),
        ("stop", {**forwarded, "Precedence": "bulk"}),
        ("stop", {"Subject": "Out of office next week, here is my move"}),
        ("stop", {"Subject": "Außer Haus ab morgen, hier mein Zug"}),
        ("stop", {"Subject": "Auto kaputt, aber hier mein Zug"}),
        ("stop", {"Subject": "Mein Zug", "From": "postmaster@example.net"}),
        ("stop", {"From": "Mail System Admin <ada@example.net>"}),
    ):
        reading = read(world, written(turn_mail, text, **headers))
        understood = reading["moves"] or reading["suggested"]
        assert (reading["kind"], understood) == ("reply", ["stop"]), text


def test_a_reaction_is_no_reply(world, turn_mail):
    assert (
        read(world, written(turn_mail, "[like] Ada reacted to your message:"))["kind"]
        == "automatic"
    )
    emoji = written(turn_mail, '{"version": 1, "emoji": "+"}', "vnd.google.email-reaction+json")
    assert read(world, emoji)["kind"] == "automatic"


def test_too_large_or_too_deep_is_not_read(world, turn_mail):
    head = b"To: " + turn_mail.message["Reply-To"].encode() + b"\r\n"
    for body in (
        b"\r\nstop\r\n" + b"x" * 10 * 2**20,
        b"Content-Type: message/rfc822\r\n\r\n" * 5000,
    ):
        assert read(world, head + body) == {"kind": "unknown", "moves": []}


SPLINTERS = [
    b"\0",
    b"\r\n",
    b"\r\n\r\n",
    b"=?x?b?=?=",
    b"\xff",
    b"--",
    b'"',
    b";",
    b"*=",
    b"<![",
    b"charset=idna",
]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    name=st.sampled_from(sorted(EXPECTED)),
    cuts=st.lists(
        st.tuples(
            st.floats(0, 1), st.integers(0, 40), st.sampled_from(SPLINTERS) | st.binary(max_size=9)
        ),
        max_size=6,
    ),
)
def test_no_malformed_mail_is_a_fault(world, turn_mail, caplog, name, cuts):
    raw = sample(name, turn_mail)
    for where, length, splinter in cuts:
        start = int(where * len(raw))
        raw = raw[:start] + splinter + raw[start + length :]
    receive(world.site, raw, dry_run=True)
    assert "could not be read" not in caplog.text


def test_the_pipe(world, monkeypatch):
    match, mail = conquest_turn(world)
    for name, value in world.environment.items():
        monkeypatch.setenv(name, value)
    raw, before = (
        b"From ada@example.org Mon Jan  4 09:00:00 2027\n" + mail.reply("Stop."),
        match.step,
    )
    for flags, step in ((["--dry-run"], before), ([], before + 1), ([], before + 1)):
        outcome = pbem("receive", *flags, stdin=raw)
        assert (outcome.status, json.loads(outcome.out)) == (
            0,
            {"kind": "reply", "moves": ["stop"]},
        )
        assert match.step == step
    monkeypatch.setenv("PBEM_DATABASE_URL", "sqlite:////nowhere/at/all")
    assert pbem("receive", stdin=raw).status == 75
