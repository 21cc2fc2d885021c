from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from sqlmodel import select

from pbem.db.tables import LogEntry, Match
from pbem.matches.sweep import sweep
from tests.support.databases import on_both_databases
from tests.support.world import START, address


def kinds(mails, name):
    return [mail.kind for mail in mails if mail.recipient == address(name)]


def test_a_clock_starts_when_its_mail_has_left(world):
    match = world.start("Ada", "Ben")
    world.skip(days=30)
    assert match.deadline("Ada") is None
    world.send()
    assert match.deadline("Ada") == START + timedelta(days=33)


def test_one_reminder_with_a_fifth_left_and_none_after_sealing(world):
    match = world.start("Ada", "Ben", clock="5h")
    world.send()
    match.move("Ben")
    assert world.wait(hours=4, seconds=-1) == []
    (reminder,) = world.wait(seconds=1)
    assert (reminder.kind, reminder.recipient) == ("reminder", address("Ada"))
    assert "1 hour left" in reminder.subject
    assert reminder.links("m")
    assert world.wait(minutes=59) == []


def test_the_bank_gains_one_increment_a_turn_however_many_moves_it_has(world):
    match = world.start("Ada", "bot")
    world.send()
    world.skip(hours=30)
    match.move("Ada")
    match.play_until(lambda: "Choose a character" in match.page("Ada").text)
    mail = world.wait(minutes=10)[-1]
    turns_done = int(mail.subject.partition(":")[0].split()[-1]) - 1
    assert match.step > 6
    assert match.deadline("Ada") == world.now + timedelta(hours=72 - 30 + 24 * turns_done)


def test_changing_a_sealed_card_restarts_nothing(world):
    match = world.start("Ada", "Ben")
    world.send()
    world.skip(hours=10)
    match.move("Ada", 0)
    world.skip(hours=10)
    match.move("Ada", -1)
    assert match.deadline("Ada") is None
    with match.read() as context:
        assert context.seat(match.seat("Ada")["seat"]).bank == (72 - 10 + 24) * 3600


def test_at_the_deadline_the_bot_plays_and_the_bank_restarts_at_one_increment(world):
    match = world.start("Ada", "bot")
    world.send()
    world.wait(days=3, seconds=-1)
    assert match.seat("Ada")["misses"] == 0
    mails = world.wait(seconds=1)
    assert kinds(mails, "Ada") == ["timeout", "turn"]
    assert "The bot played this turn for you" in mails[0].words
    assert match.seat("Ada")["misses"] == 1
    assert match.deadline("Ada") == world.now + timedelta(days=1)


def test_a_move_still_counts_until_the_timeout_commits(world):
    match = world.start("Ada", "Ben")
    world.send()
    world.now += timedelta(days=4)
    match.move("Ada")
    sweep(world.site)
    assert (match.seat("Ada")["misses"], match.seat("Ben")["misses"]) == (0, 1)


def test_a_weeks_illness_is_survived_and_the_sixth_miss_forfeits(world):
    match = world.start("Ada", "bot", "bot")
    world.send()
    for _day in range(7):
        world.wait(days=1)
    assert (match.seat("Ada")["misses"], match.seat("Ada")["left"]) == (5, False)
    assert kinds(world.wait(days=1), "Ada") == ["timeout", "result"]
    assert match.summary["status"] == "over"
    assert (match.seat("Ada")["left"], match.seat("Ada")["place"]) == (True, 3)


def test_a_move_of_ones_own_starts_the_count_of_misses_anew(world):
    match = world.start("Ada", "bot", clock="1h", misses=1)
    world.send()
    for _ in range(3):
        world.wait(hours=1)
        match.move("Ada")
        world.wait(minutes=10)
    assert (match.seat("Ada")["misses"], match.seat("Ada")["left"]) == (3, False)


@on_both_databases
def test_sweeps_side_by_side_time_out_once(world):
    match = world.start("Ada", "Ben", "bot")
    world.send()
    world.now += timedelta(days=3)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(sweep, [world.site] * 4))
    assert (match.seat("Ada")["misses"], match.seat("Ben")["misses"]) == (1, 1)
    assert [mail.kind for mail in world.send()].count("timeout") == 2


@on_both_databases
def test_a_broken_match_is_set_aside_and_the_sweep_goes_on(world, caplog):
    broken, sound = world.start("Ada", "bot"), world.start("Ben", "bot")
    world.send()
    with world.site.db.writing() as session:
        for entry in session.exec(select(LogEntry).where(LogEntry.match_id == broken.id)):
            entry.body = {"chance": "nonsense"}
        session.get(Match, broken.id).snapshot = None
    world.skip(days=3)
    world.skip(minutes=1)
    assert sound.seat("Ben")["misses"] == 1
    assert caplog.text.count(f"match {broken.id} is set aside") == 1


def test_a_sender_that_overtakes_the_bot_still_tells_what_it_played(world, monkeypatch):
    world.start("Ada", "bot")
    world.send()
    monkeypatch.setattr("pbem.matches.sweep.play_bots", lambda *_arguments: None)
    timeout, turn = world.wait(days=3)
    assert "The cards were revealed" in timeout.words
    assert turn.kind == "turn"
