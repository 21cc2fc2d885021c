import json

from tests.support.commands import pbem
from tests.support.databases import on_both_databases


@on_both_databases
def test_a_league_by_command(tmp_path, database_url):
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


def test_bad_rows_are_named_and_skipped_only_when_asked(tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("Name,Mail,Liga\nAda,,1\nBen,b@example.org,1\nCy,b@example.org,1\n")
    command = "league", "new", "Club", "baron", "--roster", roster
    refused, made = pbem(*command), pbem(*command, "--skip-bad-rows")
    assert (refused.status, refused.err.count("\n"), made.status) == (1, 1, 0)
    for row in ("Row 2: There is no email address. (Ada)", "Row 4: b@example.org is already"):
        assert (row in refused.err, row in made.err) == (True, True)
    listed = pbem("league", "members", made.out.strip()).out
    assert listed.splitlines()[1:] == ["Ben,b@example.org,1,en,UTC"]


def test_accents_that_had_to_be_guessed_are_shown_but_never_stored(tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_bytes("Name;Mail\nÖhler;o@example.org\nBen;b@example.org\n".encode("cp1252"))
    command = "league", "new", "Club", "baron", "--roster", roster
    shown, refused = pbem("league", "roster", roster), pbem(*command)
    assert (shown.status, shown.out.count("hler"), refused.status) == (0, 1, 1)
    for answer in (shown, refused):
        assert "--encoding cp1252 for “Öhler”" in answer.err
    made = pbem(*command, "--encoding", "Windows-1252").out.strip()
    assert "Öhler,o@example.org" in pbem("league", "members", made).out
    for encoding, why in (("utf-8", "not in the encoding"), ("hex", "no text"), ("x", "no text")):
        wrong = pbem(*command, "--encoding", encoding)
        assert (bool(wrong.status), why in wrong.err, wrong.out) == (True, True, "")
