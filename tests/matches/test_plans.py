from pbem.games.rival_kings.pieces import CHARACTERS
from tests.support.databases import on_sqlite
from tests.support.world import address


def vias(match, name):
    with match.read() as context:
        return [e.via for e in context.log() if e.body.get("seat") == match.seat(name)["seat"]]


def mails_to(name, mails):
    return [mail.kind for mail in mails if mail.recipient == address(name)]


@on_sqlite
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
    assert f"Your plan played “{turns}”" in mails[-1].words


def test_the_page_that_seals_a_card_offers_its_actions(world):
    match = world.start("Ada", "Ben", "Cy")
    page = match.move("Ada")
    action = page.soup.select("select[name=plan] option")[1]["value"]
    page = page.press("Save these actions", plan=[action, "done"])
    assert f"You have planned “{action}, done”" in page.text


def test_the_page_that_ends_a_turn_offers_the_next_card_which_is_sealed_at_once(world):
    match = world.start("Ada", "Ben", "Cy")
    match.seal_all()
    while "done" not in (page := match.page(first := match.awaited[0])).moves:
        page.play("pass")
    page = page.play("done").press("Play the")
    assert "Plan this card’s actions" in page.text
    world.send()
    match.play_until(lambda: len(match.awaited) > 1)
    assert first not in match.awaited
    assert "Your secret choice is" in match.page(first).text
    assert mails_to(first, world.wait(hours=1)) == []


def test_a_theft_in_between_does_not_spend_a_plan(world):
    match = world.start("Ada", "Ben")
    attack, victim = next(
        (own, other)
        for own in match.page("Ada").moves
        for other in match.page("Ben").moves
        if CHARACTERS[own[-1]].target == other[-1]
    )
    (answer,) = world.reply(world.mail("Ada"), f"{attack}\nnext done")
    assert "You have planned “done”" in answer.words
    match.page("Ben").play(victim)
    assert "pass" in match.page("Ada").moves
    match.page("Ada").play("pass")
    assert vias(match, "Ada") == ["reply", "form", "plan"]


def test_a_plan_lapses_at_a_new_deal(world):
    match = world.start("Ada", "Ben")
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
    assert (
        f"stopped at “take {slot}”, as what you saw there has changed" in world.mail(second).words
    )
    assert vias(match, second) == []


def test_changing_the_sealed_card_drops_its_plan(world):
    match = world.start("Ada", "Ben")
    match.move("Ada", 0).press("Save these actions")
    assert "planned" not in match.move("Ada", -1).text


def test_an_old_page_plans_nothing_for_another_card(world):
    match = world.start("Ada", "Ben")
    old = match.move("Ada", 0)
    match.move("Ada", -1)
    assert "your plan was not saved" in old.press("Save these actions").error


def test_planning_the_next_card_keeps_the_actions_planned_for_this_one(world):
    match = world.start("Ada", "Ben")
    mail = world.mail("Ada")
    match.move("Ada").press("Save these actions")
    assert "You have planned “done, play F”" in world.reply(mail, "next play F")[0].words
