import json

from tests.support.commands import pbem


def test_a_league_by_command(tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("".join(f"P{name},{name}@example.org\n" for name in "abcdefg"))
    assert pbem("league", "roster", roster).out.splitlines()[0] == "Pa\ta@example.org"
    league = pbem("league", "new", "Club", "baron", "--roster", roster, "--table", 4).out.strip()
    assert pbem("league", "start", league).status == 0
    shown = json.loads(pbem("league", "show", league).out)
    (division,) = shown["divisions"]
    assert (shown["season"], shown["status"], len(division["matches"])) == (1, "running", 7)
    match = json.loads(pbem("match", "show", division["matches"][0]["id"]).out)
    assert [seat["name"] for seat in match["seats"]] == division["matches"][0]["seats"]
    again = pbem("league", "start", league)
    assert (again.status, again.err.count("\n")) == (1, 1)
