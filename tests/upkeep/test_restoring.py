"""What was given out before a restore, and databases that are lost."""

import shutil
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from pbem.accounts.api_tokens import make_token, player_of_token
from pbem.accounts.links import void_links
from pbem.db import archive
from pbem.db.tables import Delivery, Player
from pbem.db.tokens import DeadLinkError
from pbem.errors import RefusedError
from pbem.settings import load_settings
from pbem.site import open_site
from pbem.upkeep.backups import back_up, back_up_daily
from pbem.upkeep.restoring import restore
from tests.support.commands import pbem
from tests.support.databases import needs_sqlite_file, on_both_databases
from tests.support.league import League
from tests.support.packages import NIM
from tests.support.world import BASE_URL, Match, address

UNDONE = "back to a backup"
HOST = urlsplit(BASE_URL).hostname


def cookie_of(browser):
    return browser.client.get_cookie("pbem", HOST).value


def api_key(world, name):
    player_id = world.player(name).id
    with world.site.db.writing() as session:
        return make_token(world.site, session, session.get_one(Player, player_id), "")


@pytest.mark.parametrize("how", ["restored", "copied"])
@needs_sqlite_file
def test_nothing_that_was_undone_opens_what_took_its_numbers(world, make_world, tmp_path, how):
    def go_on(world, guest, which):
        """Both times, each row gets the same number."""
        match = Match(world, kept.id)
        match.move(mover := match.awaited[0], which)
        world.wait(hours=1)
        moved = world.mail(mover, "turn")
        world.start("Ada", guest)
        greeted = world.mail(guest)
        links = [moved.links("m")[0], world.mail("Ada").seat_link, greeted.seat_link]
        league = League(world, ["Ada", guest])
        links.append(league.own_page("Ada").url)
        profiles.append(world.open(league.url).link(guest))
        return links, (moved, greeted), api_key(world, "Ada"), world.signed_in(guest)

    profiles = []
    kept = world.start("Ada", "Zoe", game="baron")
    first_mail = world.mail(kept.awaited[0])
    back_up(world.site, tmp_path / "site.pbem")
    if how == "copied":
        shutil.copytree(tmp_path / "data", tmp_path / "new")
    links, (mail, undone_guest), key, browser = go_on(world, "Ben", 0)
    settings = {"PBEM_DATA": str(tmp_path / "new")}
    if how == "restored":
        restore(load_settings(settings), tmp_path / "site.pbem", lambda: world.now)
    later = make_world(**settings)
    later.now = world.now
    assert later.open(first_mail.links("m")[0]).status == 200
    new_links, _mails, new_key, _browser = go_on(later, "Cy", 1)

    for link, new_link in zip(links, new_links, strict=True):
        assert len(link) == len(new_link) or "/m/" in link
        assert (later.open(link).status, later.open(new_link).status) == (410, 200)
        assert UNDONE in later.open(link).text
    later.send()
    before = Match(later, kept.id).record
    (answer,) = later.reply(mail, "done")
    assert (answer.recipient, UNDONE in answer.words) == (mail.recipient, True)
    assert later.reply(undone_guest, "Duchess") == []  # Cy has Ben's number now.
    assert Match(later, kept.id).record == before
    assert [later.open(profile).status for profile in profiles] == [404, 200]
    assert key != new_key
    with later.site.db.reading() as session, pytest.raises(DeadLinkError):
        player_of_token(later.site, session, key)
    stranger = later.browser()
    stranger.client.set_cookie("pbem", cookie_of(browser), domain=HOST)
    assert stranger.open("/settings").url.endswith("/sign-in")
    stranger.client.set_cookie("pbem", cookie_of(later.signed_in("Cy")), domain=HOST)
    assert stranger.open("/settings").url.endswith("/settings")


@needs_sqlite_file
def test_a_page_that_was_left_open_plays_in_no_other_position(world, make_world, tmp_path):
    match = world.start("Ada", "Ben", game="baron")
    (mover,) = match.awaited
    shutil.copytree(tmp_path / "data", tmp_path / "new")
    page = match.move(mover)
    match.world = later = make_world(PBEM_DATA=str(tmp_path / "new"))
    step = match.move(mover) and match.step
    page.browser.client = later.browser().client
    assert (page.play(page.moves[0]).status, match.step) == (422, step)


@needs_sqlite_file
def test_a_server_whose_file_is_moved_away_stops_taking_moves(world, tmp_path):
    page = world.start("Ada", "Ben").page("Ada")
    (tmp_path / "data" / "pbem.sqlite3").rename(tmp_path / "moved")
    assert (page.play(page.moves[0]).status, world.health()[0]) == (503, 503)


@needs_sqlite_file
def test_an_empty_site_overwrites_no_backup(world, make_world, tmp_path):
    world.start("Ada", "bot")
    back_up(world.site, tmp_path / "site.pbem")
    with pytest.raises(RefusedError, match="this site is empty"):
        back_up(make_world(PBEM_DATA=str(tmp_path / "new")).site, tmp_path / "site.pbem")


@needs_sqlite_file
def test_links_that_are_voided_twice_over_a_restore_stay_void(world, make_world, tmp_path):
    def void(world):
        player_id = world.player("Ada").id
        with world.site.db.writing() as session:
            void_links(session, session.get_one(Player, player_id), world.now)

    match = world.start("Ada", "Ben")
    shutil.copytree(tmp_path / "data", tmp_path / "new")
    void(world)
    void(later := make_world(PBEM_DATA=str(tmp_path / "new")))
    assert later.open(match.seat_url("Ada")).status == 410


@on_both_databases
def test_players_are_told_and_get_their_turns_afresh(world, make_world, tmp_path):
    (mover,) = world.start("Ada", "Ben", game="baron").awaited
    world.signed_in("Cy")
    world.wait(hours=1)
    back_up(world.site, tmp_path / "site.pbem")
    world.skip(days=2)
    settings = {"PBEM_DATA": str(tmp_path / "new"), "PBEM_DATABASE_URL": ""}
    restore(load_settings(settings), tmp_path / "site.pbem", lambda: world.now)
    later = make_world(**settings)
    later.now = world.now
    mails = later.wait()
    assert sorted((mail.kind, mail.recipient) for mail in mails) == [
        ("restored", address("Ada")),
        ("restored", address("Ben")),
        ("turn", address(mover)),
    ]
    assert "as it was on Monday 4 January" in later.mail("Ben", "restored").words


def test_a_restore_that_is_killed_near_its_end_can_be_run_again(
    world, make_world, tmp_path, monkeypatch
):
    world.start("Ada", "Ben", "Cy")
    world.send()
    back_up(world.site, tmp_path / "backup")
    resent = []

    def die_at_the_last(_session, player, _now):
        resent.append(player)
        if len(resent) == 3:
            raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr("pbem.upkeep.restoring.resend_waiting_mail", die_at_the_last)
        with pytest.raises(SystemExit):
            _restored(world, make_world, tmp_path)
    mails = _restored(world, make_world, tmp_path).send()
    assert sorted(mail.kind for mail in mails) == ["restored"] * 3 + ["turn"] * 3


def _restored(world, make_world, tmp_path):
    settings = {"PBEM_DATA": str(tmp_path / "new")}
    restore(load_settings(settings), tmp_path / "backup", lambda: world.now)
    later = make_world(seed=2, **settings)
    later.now = world.now
    return later


@needs_sqlite_file
def test_a_mailed_draft_opens_no_other_position(world, make_world, tmp_path):
    def end_turn(match):
        (mover,) = match.awaited
        while match.awaited == [mover]:
            match.move(mover)

    match = world.start("Ada", "Ben", game="baron")
    back_up(world.site, tmp_path / "backup")
    end_turn(match)
    mail = world.mail(match.awaited[0], "turn")
    with match.read() as context:
        game, seat, state = context.game, context.awaited[0], context.state
        take = game.legal(state, seat)[0]
        lay = game.legal(game.play(state, seat, take)[0], seat)[0]
    (answer,) = world.reply(mail, f"I think I will {take} and then maybe {lay} please")
    link = next(url for url in answer.links("s") if "draft=" in url)
    assert world.open(link).value("move") == str(take)
    later = _restored(world, make_world, tmp_path)
    assert UNDONE in later.open(link).text
    end_turn(again := Match(later, match.id))
    assert (again.step, UNDONE in later.open(link).text) == (match.step, True)


@needs_sqlite_file
def test_a_mail_that_left_after_the_backup_takes_no_reply(make_world, packages, tmp_path):
    packages.install("nim_game", NIM)
    world = make_world()
    match = world.start("Ada", "Ben", game="nim")
    (first,), (second,) = match.awaited, {"Ada", "Ben"} - {*match.awaited}
    world.choose_mail(second, Delivery.DIGEST)
    world.skip(days=1)
    back_up(world.site, tmp_path / "backup")
    match.page(first).play("take 1")
    undone = world.mail(second, "digest")
    again = Match(later := _restored(world, make_world, tmp_path), match.id)
    again.page(first).play("take 3")
    fresh = later.mail(second, "digest")
    assert UNDONE in later.reply(undone, "take 2")[0].words
    assert again.step == 1
    later.reply(fresh, "take 2")
    assert again.step == 2


@needs_sqlite_file
def test_damage_under_a_running_server_gives_503_and_fails_its_health(world):
    url, file = world.start("Ada", "Ben").seat_url("Ada"), world.site.settings.data / "pbem.sqlite3"
    world.site.db.close()
    with closing(sqlite3.connect(file)) as db:
        pages = db.execute("SELECT rootpage FROM sqlite_master WHERE tbl_name = 'seat'").fetchall()
    with file.open("r+b") as raw:
        for (page,) in pages:
            raw.seek((page - 1) * 4096)
            raw.write(bytes(4096))
    assert (world.open(url).status, world.health()[0]) == (503, 503)
    assert "is damaged" in pbem("match", "new", "baron", address("Cy"), "bot").err


def _drop_a_table(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute("DROP TABLE chat_message")


def _garble(file):
    content = file.read_bytes()
    file.write_bytes(content[: len(content) // 2] + b"x" * (len(content) // 2))


@pytest.mark.parametrize(
    "lose",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(b"no database" * 500),
        _garble,
        _drop_a_table,
    ],
    ids=["missing", "empty", "overwritten", "garbled", "incomplete"],
)
def test_a_lost_database_is_neither_served_nor_backed_up(tmp_path, lose):
    match_id = pbem("match", "new", "baron", address("Ada"), "bot").out.strip()
    with closing((site := open_site(load_settings())).db):
        back_up_daily(site)
    (good,) = site.settings.backups.iterdir()
    content, file = good.read_bytes(), site.settings.data / "pbem.sqlite3"
    lose(file)
    for command in (["backup", good], ["check"], ["serve", "--port", 0], ["worker"]):
        outcome = pbem(*command)
        assert (outcome.status, outcome.err.count("\n")) == (1, 1)
        assert f"`pbem restore {good}`" in outcome.err
    assert good.read_bytes() == content
    if (outcome := pbem("restore", good)).status:
        assert (outcome.err.count("\n"), f"move {file}*" in outcome.err) == (1, True)
        for part in file.parent.glob("pbem.sqlite3*"):
            part.rename(tmp_path / part.name)
        assert pbem("restore", good).status == 0
    assert pbem("match", "show", match_id).status == 0


@on_both_databases
def test_a_backup_replaces_another_only_once_it_reads_back(make_world, tmp_path, monkeypatch):
    world = make_world(PBEM_OPERATOR=address("Op"))
    operator = world.signed_in("Op")
    world.sign_in("Ada")
    back_up_daily(world.site)
    world.skip(hours=5)
    assert "Time since the last backup: 5 hours." in operator.open("/operator").text
    (good,) = world.site.settings.backups.iterdir()
    content = good.read_bytes()
    monkeypatch.setattr(archive.os, "fsync", lambda handle: archive.os.ftruncate(handle, 300))
    with pytest.raises(OSError, match="does not read back"):
        back_up(world.site, good)
    assert [path.read_bytes() for path in good.parent.iterdir()] == [content]
