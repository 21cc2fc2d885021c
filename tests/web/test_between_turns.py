def test_table_talk_rides_in_the_next_turn_mail_once_and_can_be_muted(world):
    match = world.start("Ada", "Ben", game="conquest")
    (mail,), (first,) = world.send(), match.awaited
    second = "Ben" if first == "Ada" else "Ada"
    match.page(first).press("Say it", text="<b>Good luck</b>")
    assert world.wait(hours=1) == []
    remark = "Stop, you say? I will attack everything that moves, until you tell me to"
    assert len(world.reply(mail, f"Say: {remark}\nstop")) == 1
    assert "stop" in match.page(first).moves
    assert "Good luck" not in match.page(second).follow("spectators").text

    def next_mail(name):
        match.play_until(lambda: name not in match.awaited)
        match.play_until(lambda: name in match.awaited)
        return world.mail(name, "turn")

    told = next_mail(second).soup.get_text()
    assert f"{first}: “<b>Good luck</b>”" in told
    assert f"{remark}”" in told
    match.page(second).press("Mute")
    match.page(first).press("Say it", text="Boo")
    assert "Table talk" not in next_mail(second).words
    assert "Boo" not in match.page(second).text
    assert "Boo" in match.page(second).press("Hear").text


def test_after_a_turn_the_page_leads_on(world):
    browser = world.sign_in("Ada")
    first, second = world.start("Ada", "Ben"), world.start("Ada", "Cy")
    page = browser.open(first.seat_url("Ada"))
    onward = page.play(page.moves[0]).follow("Next match: Rival Kings with Cy")
    assert onward.url.endswith(second.seat_url("Ada"))

    page = first.move("Ada")
    assert second.seat_url("Ada") not in page.response.text
    world.send()
    assert "example.org" not in page.press("all my matches").text
    assert [mail.kind for mail in world.send()] == ["sign-in"]
