from pbem.matches.records import verify


def resign(match, name):
    return match.page(name).follow("Resign").press("Yes, resign")


def test_resigning_asks_first(world):
    match = world.start("Ada", "Ben")
    assert (
        "Resign from Rival Kings with Ben (Almach 51)?"
        in match.page("Ada").follow("Resign").heading
    )
    assert not match.seat("Ada")["left"]


def test_the_bot_keeps_the_seat_and_a_later_leaver_is_placed_above_an_earlier(world):
    match = world.start("Ada", "Ben", "Cy")
    page = resign(match, "Ben")
    assert (page.heading, page.moves) == ("You have left this match", [])
    assert sorted(match.awaited) == ["Ada", "Cy"]
    match.seal_all()
    assert resign(match, "Ada").heading == "Cy won"
    assert [match.seat(name)["place"] for name in ("Cy", "Ada", "Ben")] == [1, 2, 3]
    assert sorted(mail.kind for mail in world.send()) == ["result"] * 3
    assert match.record["places"] is None
    assert verify(match.record) == 2


def test_a_match_ends_when_no_person_is_left(world):
    match = world.start("Ada", "bot", "bot")
    resign(match, "Ada")
    assert (match.summary["status"], match.seat("Ada")["place"]) == ("over", 3)


def test_someone_who_left_cannot_move_by_an_old_link(world):
    match = world.start("Ada", "Ben", "Cy")
    link = world.mail("Ada").links("m")[0]
    resign(match, "Ada")
    assert "it was not made" in world.browser().post(link).text
