"""How much SQL a turn takes. `make bench` counts in the same way."""

from scripts.bench.statements import heard, sql_of_a_move_by_link


def test_a_move_by_link_takes_few_statements_with_its_pages_and_mail(world):
    locks = 0 if world.site.db.is_sqlite else 6
    audit = 1  # The tests' own look at which match a seat belongs to.
    assert sql_of_a_move_by_link(world) == {"statements": 29 + locks + audit, "transactions": 7}


def test_a_move_wakes_the_worker_only_if_it_has_something_to_do(world):
    match, woken = world.start("Ada", "Ben", game="baron"), []
    world.site.wake_worker = lambda: woken.append(match.awaited)
    (first,) = match.awaited
    match.play_until(lambda: first not in match.awaited)
    assert match.step > 2
    assert woken == [match.awaited]


def test_the_list_of_a_players_matches_takes_no_more_statements_as_it_grows(world):
    browser, counts = world.signed_in("Ada"), []
    for _round in range(2):
        for _match in range(3):
            world.start("Ada", "Ben")
        world.send()
        browser.open("/")
        with heard("before_cursor_execute") as statements:
            browser.open("/")
        counts.append(len(statements))
    assert counts[0] == counts[1]
