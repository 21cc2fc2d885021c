import re
from itertools import product

import pytest

from pbem.games.rival_kings.state import CHARACTERS
from pbem.matches.context import edit_match
from pbem.matches.plans import Plan, StopReason
from pbem.matches.snapshots import freeze
from tests.support.packages import NIM
from tests.support.world import address


def vias(match, name):
    with match.read() as context:
        return [e.via for e in context.log() if e.body.get("seat") == match.seat(name)["seat"]]


def mails_to(name, mails):
    return [mail.kind for mail in mails if mail.recipient == address(name)]


def test_a_chain_of_planned_moves_sends_no_mail_for_the_turns_that_it_finished(world):
    match = world.start("Ada", "Ben", game="conquest")
    match.play_until(lambda: match.awaited == ["Ben"])
    world.send()
    with match.read() as context:
        held = context.state.held(match.seat("Ada")["seat"])
        roomy = [name for name in held if context.state.territories[name].room >= 4]
        units = (len(held) + 1) // 2
    turns = ", ".join(f"stop, place {units} {name}" for name in roomy[:2])
    match.page("Ada").press("Save my plan", plan=turns)
    assert "planned" not in match.page("Ben").text
    mails = []
    for _turn in range(3):
        assert mails_to("Ada", mails) == []
        page = match.page("Ben").play("stop")
        while page.soup.select("[data-share]"):
            page = page.play(page.moves[0])
        mails += world.wait(minutes=10)
    assert (vias(match, "Ada")[-4:], mails_to("Ada", mails)) == (["plan"] * 4, ["turn"])
    assert "Your plan played “Stop attacking, and place" in mails[-1].words


def plan(page, *labels, button="Save this plan"):
    """Tap these on the page for planning, and save them."""
    page = page.follow("Plan your next turn")
    for label in labels:
        page = page.browser.open(page.soup.select_one(f"a.brief:-soup-contains('{label}')")["href"])
    return page.press(button) if button else page


def with_cards(world, fits):
    """A match in which Ada's and Ben's hands hold such a pair, and those two moves."""
    while True:
        match = world.start("Ada", "Ben")
        for own, other in product(match.page("Ada").moves, match.page("Ben").moves):
            if fits(CHARACTERS[own[-1]], CHARACTERS[other[-1]]):
                return match, own, other


def test_a_cards_actions_are_planned_on_the_board_and_shown_in_its_words(world):
    match, own, other = with_cards(
        world, lambda a, b: "coins" in a.actions and a != b and a.rank != b.target != a.target
    )
    page = plan(match.page("Ada").play(own), "Take the coins under", "End your turn")
    assert "You have planned “Take the coins under the jester · End your turn”" in page.text
    assert page.follow("Change your plan").heading == "End your turn"
    match.page("Ben").play(other)
    match.play_until(lambda: "plan" in vias(match, "Ada"))
    assert vias(match, "Ada")[-2:] == ["plan", "plan"]


def test_an_untouched_plan_cannot_be_saved(world):
    page = plan(world.start("Ada", "Ben").move("Ada"), button=None)
    assert page.soup.select("button") == []


def after_acting_first(world):
    match = world.start("Ada", "Ben", "Cy")
    match.seal_all()
    while "done" not in (page := match.page(first := match.awaited[0])).moves:
        page.play("pass")
    return match, first, page.play("done")


def test_a_planned_next_card_is_sealed_at_once(world):
    match, first, page = after_acting_first(world)
    plan(page, "Play the")
    world.send()
    match.play_until(lambda: len(match.awaited) > 1)
    assert first not in match.awaited
    assert "Your secret choice is" in match.page(first).text
    assert mails_to(first, world.wait(hours=1)) == []


def test_actions_saved_just_after_their_planned_card_was_sealed_are_played(world):
    match, first, page = after_acting_first(world)
    drafting = plan(page, "Play the").follow("Change your plan")
    drafting = world.open(
        drafting.soup.select_one(".taps a:-soup-contains('End your turn')")["href"]
    )
    match.play_until(lambda: len(match.awaited) > 1)
    assert "You have planned “End your turn”" in drafting.press("Save this plan").text
    match.play_until(lambda: vias(match, first).count("plan") == 2)
    assert "Your plan played “End your turn”" in match.page(first).text


def test_a_plan_whose_turn_the_bot_has_played_is_not_spent_on_the_next_card(world):
    match, own, other = with_cards(world, lambda a, b: a.target == b.rank)
    match.page("Ada").play(own).press("Save my plan", plan="done")
    match.page("Ben").play(other)
    world.send()
    world.wait(days=5)
    while "Ben" in match.awaited and len(match.awaited) == 1:
        match.move("Ben", -1)
    assert "“End your turn” lapsed, as its turn has gone by" in match.page("Ada").text
    match.seal_all()
    assert "plan" not in vias(match, "Ada")


def test_in_a_clash_the_player_is_asked_for_the_one_action(world):
    match, own, other = with_cards(world, lambda a, b: a == b and "coins" in a.actions)
    plan(match.page("Ada").play(own), "Take the coins under", "End your turn")
    match.page("Ben").play(other)
    match.play_until(lambda: match.awaited == ["Ada"])
    assert "under the herald”. You had clashed with Ben, which left" in match.page("Ada").text
    assert "plan" not in vias(match, "Ada")


def test_a_theft_in_between_does_not_spend_a_plan(world):
    match = world.start("Ada", "Ben")
    attack, victim = next(
        (own, other)
        for own in match.page("Ada").moves
        for other in match.page("Ben").moves
        if CHARACTERS[own[-1]].target == other[-1]
    )
    (answer,) = world.reply(world.mail("Ada"), f"{attack}\nnext done")
    assert "You have planned “End your turn”" in answer.words
    match.page("Ben").play(victim)
    assert "pass" in match.page("Ada").moves
    match.page("Ada").play("pass")
    assert vias(match, "Ada") == ["reply", "form", "plan"]


def test_the_mail_about_a_missed_theft_says_that_the_plan_has_lapsed(world):
    match = world.start("Ada", "Ben", clock="1d")
    attack, victim = next(
        (own, other)
        for own, other in product(match.page("Ada").moves, match.page("Ben").moves)
        if CHARACTERS[own[-1]].target == other[-1]
    )
    match.page("Ada").play(attack).press("Save my plan", plan="done")
    match.page("Ben").play(victim)
    world.send()
    world.skip(days=1)
    mail = world.mail("Ada", "timeout")
    assert "Your plan “End your turn” lapsed, as its turn has gone by" in mail.words
    assert mail.text.startswith("▸ The bot played this turn for you.")


def test_a_plan_lapses_at_a_new_deal(world):
    match = world.start("Ada", "Ben")
    match.play_until(lambda: "second card" in match.page("Ada").text)
    match.move("Ada").press("Save my plan", plan="pass, pass, pass")

    def second_round():
        with match.read() as context:
            return context.state.round == 2

    match.play_until(second_round)
    assert "lapsed with the new deal" in match.page("Ada").text


def test_a_plan_stops_at_a_tile_that_has_changed_and_the_mail_says_so(world):
    match = world.start("Ada", "Ben", game="baron")
    (first,) = match.awaited
    second = "Ben" if first == "Ada" else "Ada"
    with match.read() as context:
        slot = next(n for n in (1, 2) if context.state.display[n - 1] != context.state.display[n])
    page = match.page(second)
    assert "“tak 1” is not a move" in page.press("Save my plan", plan="tak 1").error
    page.press("Save my plan", plan=f"take {slot}, lay ruin Y25")
    match.play_until(lambda: match.awaited == [second])
    assert re.search(f"stopped at “Take the .*”. {first} had taken", world.mail(second).words)
    assert vias(match, second) == []


def test_changing_the_sealed_card_says_that_its_plan_has_lapsed(world):
    match = world.start("Ada", "Ben")
    match.move("Ada", 0).press("Save my plan", plan="done")
    assert "“End your turn” lapsed, as it was for another card" in match.move("Ada", -1).text


def test_an_old_page_plans_nothing_for_another_card(world):
    match = world.start("Ada", "Ben")
    old = plan(match.move("Ada", 0), "End your turn", button=None)
    match.move("Ada", -1)
    assert "your plan was not saved" in old.press("Save this plan").error


def test_planning_the_next_card_keeps_the_actions_planned_for_this_one(world):
    match = world.start("Ada", "Ben")
    mail = world.mail("Ada")
    match.move("Ada").press("Save my plan", plan="done")
    assert (
        "You have planned “End your turn · Play the Merchant"
        in world.reply(mail, "next play F")[0].words
    )


def waiting_and_moving(match):
    return ("Ada", "Ben") if match.awaited == ["Ben"] else ("Ben", "Ada")


def change_territory(match, name, *units_and_owner):
    with edit_match(match.world.site, match.id) as context:
        state = context.state.with_units(name, *units_and_owner)
        context.row.snapshot = freeze(context.game, state, context.step)


def test_a_plan_that_is_still_a_draft_is_dropped_when_its_tile_goes(world):
    match = world.start("Ada", "Ben", game="baron")
    planner, mover = waiting_and_moving(match)
    with match.read() as context:
        display = context.state.display
    assert display[1] != display[2]
    url = f"{match.seat_url(planner)}?plan=1&step={match.step}&draft=take+"
    match.page(mover).play("take 2")
    assert world.open(f"{url}1").heading.startswith(f"Take the {display[0]}")
    page = world.open(f"{url}2")
    assert (page.heading, "draft was dropped" in page.text) == ("Plan your next turn", True)


@pytest.mark.parametrize("verb", ["attack", "stop"])
def test_a_plan_of_conquest_lapses_whole_if_the_map_has_changed_under_it(world, verb):
    match = world.start("Ada", "Ben", game="conquest")
    planner, mover = waiting_and_moving(match)
    with match.read() as context:
        own = context.state.held(match.seat(planner)["seat"])
        source, target = next((n, t) for n in own for t in context.state.targets(n))
    plan = f"attack {source} {target}" if verb == "attack" else f"stop, place 1 {source}"
    match.page(planner).press("Save my plan", plan=plan)
    changed = target if verb == "attack" else source
    change_territory(match, changed, 1, match.seat(mover)["seat"])
    page = match.page(mover).play("stop")
    while mover in match.awaited:
        page = page.play(page.moves[0])
    assert (vias(match, planner), match.awaited) == ([], [planner])
    with match.read() as context:
        assert Plan.of(context.seat(match.seat(planner)["seat"])).hitch == StopReason.CHANGED


@pytest.mark.parametrize(
    ("game", "plan", "words"),
    [
        (
            "rival-kings",
            "done, coins S1, fist 4, build B2, use",
            "End your turn · Take the coins under the left subject stack · Give a marker · "
            "Build from the right building stack · Use your subject",
        ),
        ("baron", "lay ruin M14, take 3", "Lay the ruin at M14 · Take tile 3 on offer"),
        (
            "conquest",
            "place 9 peru, attack peru brazil, stop",
            "Place 9 units in Peru · Attack Brazil from Peru · Stop attacking",
        ),
    ],
)
def test_a_typed_plan_that_no_draft_allows_is_shown_in_words_too(world, game, plan, words):
    match = world.start("Ada", "Ben", game=game)
    page = match.move("Ada") if game == "rival-kings" else match.page(waiting_and_moving(match)[0])
    page = page.press("Save my plan", plan=plan)
    assert f"You have planned “{words}”" in page.text
    assert page.press("Save my plan", plan="((()))").status == 422


def test_a_game_that_names_no_obstacle_has_its_refusal_shown(make_world, packages):
    packages.install("nim_game", NIM.replace("Heap(13)", "Heap(4)"))
    match = make_world().start("Ada", "Ben", game="nim")
    (first,) = match.awaited
    second = "Ben" if first == "Ada" else "Ada"
    match.page(second).press("Save my plan", plan="take 3")
    match.page(first).play("take 2")
    assert "stopped at “take 3”. That move is not possible here." in match.page(second).text
