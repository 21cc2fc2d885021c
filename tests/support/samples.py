"""Model-labelled mails after the layouts of real programs. Each answers a turn of Conquest."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "mail" / "samples"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def sample(name, mail):
    raw = (FOLDER / name).read_bytes()
    for mark, value in (
        (b"{{FROM}}", mail.recipient),
        (b"{{TO}}", mail.message["Reply-To"].addresses[0].addr_spec),
        (b"{{IN_REPLY_TO}}", mail.message["Message-ID"]),
    ):
        raw = raw.replace(mark, value.encode())
    return raw


def conquest_turn(world):
    match = world.start("Ada", "Ben", game="conquest")
    (mail,) = world.send()
    return match, mail
