import json

import pytest

from tests.support.commands import pbem


def test_new_prints_only_the_id_and_show_gives_the_match():
    made = pbem("match", "new", "rival-kings", "Ada L <ada@example.org>", "ben@example.org", "bot")
    shown = json.loads(pbem("match", "show", made.out.strip()).out)
    assert (made.status, made.out) == (0, f"{shown['id']}\n")
    assert (shown["game"], shown["status"], shown["step"]) == ("rival-kings", "running", 2)
    seats = {seat.pop("name"): seat for seat in shown["seats"]}
    assert sorted(seat.pop("seat") for seat in seats.values()) == [1, 2, 3]
    assert seats["Ada L"] == {
        "address": "ada@example.org",
        "waiting": True,
        "deadline": None,
        "misses": 0,
        "left": False,
        "score": -1,
        "place": None,
    }
    assert (seats["Ben"]["waiting"], seats["Bot Alder"]["waiting"]) == (True, False)


def test_an_export_has_its_seed_only_once_the_match_is_over(tmp_path):
    for players, verified in ((("bot", "bot"), 0), (("bot", "ada@example.org"), 1)):
        match_id = pbem("match", "new", "rival-kings", *players).out.strip()
        (tmp_path / "record").write_text(record := pbem("match", "export", match_id).out)
        assert ("seed" in json.loads(record)) == (verified == 0)
        assert pbem("replay", tmp_path / "record").status == 0
        assert pbem("verify", tmp_path / "record").status == verified


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("match new chess bot bot", "Choose from: rival-kings, baron"),
        ("match new rival-kings bot", "2 to 4 players"),
        ("match new rival-kings bot ada", "“ada” is not an email address"),
        ("match new rival-kings a@example.org A@example.org", "two seats"),
        ("match new rival-kings bot bot --clock 3", "Write 90s"),
        ("match new rival-kings bot bot --misses -1", "from 0"),
        ("match new rival-kings bot bot --misses many", "not a valid integer"),
        ("match show nothing", "no match “nothing”"),
        ("replay nowhere.json", "No such file"),
        ("dance", "No such command"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause):
    outcome = pbem(*arguments.split())
    assert (bool(outcome.status), outcome.out, outcome.err.count("\n")) == (True, "", 1)
    assert cause in outcome.err
