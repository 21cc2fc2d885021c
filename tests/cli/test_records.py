import json

import pytest

from tests.support.commands import pbem
from tests.support.playing import examples

RECORD = examples("rival-kings")[0]
RESULT = {"scores": RECORD["scores"], "places": RECORD["places"]}
LINE = json.dumps(RECORD)


@pytest.fixture
def replay(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "records").write_bytes(text.encode(encoding))
        outcome = pbem("replay", tmp_path / "records")
        return outcome.status, [json.loads(line) for line in outcome.out.splitlines()]

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "layout",
    [
        f"{LINE}\n{LINE}",
        f"\r\n{LINE}\r\n\r\n{LINE}\r\n",
        json.dumps(RECORD, indent=2) * 2,
        f"[{LINE},{LINE}]",
    ],
    ids=["lines", "windows", "indented", "array"],
)
def test_records_are_read_however_they_were_saved(replay, layout, encoding):
    assert replay(layout, encoding) == (0, [RESULT, RESULT])


def test_a_false_claim_fails_but_the_true_result_is_printed(replay):
    assert replay(json.dumps({**RECORD, "scores": [0, 0, 0, 0]})) == (1, [RESULT])


@pytest.mark.parametrize(
    "spoilt",
    [
        LINE[:500],
        "[" * 100_000,
        "7",
        *(
            json.dumps({**RECORD, key: value})
            for key in ("format", "game", "players", "edition", "log")
            for value in (99, True, [7])
        ),
    ],
    ids=range(18),
)
def test_a_spoilt_record_is_refused_as_entry_0_and_the_next_is_still_read(replay, spoilt):
    status, (refusal, result) = replay(f"{spoilt}\n{LINE}\n")
    assert (status, refusal["entry"], result) == (1, 0, RESULT)


def test_a_file_of_broken_lines_is_given_up_on(tmp_path):
    (tmp_path / "broken").write_text("{\n" * 200_000)
    outcome = pbem("replay", tmp_path / "broken")
    assert (outcome.status, outcome.out.count("not JSON")) == (1, 100)
    assert "is this a file of records?" in outcome.err
