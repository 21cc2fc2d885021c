import re

from pbem.mail.incoming.receiving import receive
from tests.support.databases import on_both_databases
from tests.support.samples import conquest_turn
from tests.support.world import address


def own_land(match, mail):
    with match.read() as context:
        return next(n for n in context.state.held(1) if context.state.territories[n].room >= 3)


def test_a_whole_turn_in_one_reply_gets_one_answer_at_the_players_own_address(world):
    match, mail = conquest_turn(world)
    land = own_land(match, mail)
    sent = world.reply(mail, f"stop; place 3 {land}", From=address("Other"))
    (answer,) = [m for m in sent if m.recipient == mail.recipient]
    assert (answer.kind, len(sent)) == ("answer", 2)
    assert (
        "Played: “Stop attacking, and place 3 units · Place 3 units in Argentina”" in answer.words
    )
    assert ("Done: waiting for" in answer.words, answer.pictures) == (True, [])
    assert answer.message["Reply-To"] != mail.message["Reply-To"]
    assert world.wait(hours=1) == []


def test_moves_before_an_illegal_one_stand_and_the_turn_goes_on_from_the_answer(world):
    match, mail = conquest_turn(world)
    land = own_land(match, mail)
    (answer,) = world.reply(mail, f"stop\nplace 4 {land}")
    assert "Played: “Stop attacking" in answer.words
    assert "Not played: “Place 4 units in Argentina”." in answer.words
    assert world.wait(hours=1) == []
    (late,) = world.reply(mail, f"place 3 {land}")
    assert "a reply to an earlier mail" in late.words
    assert late.pictures
    assert [m.kind for m in world.reply(late, f"place 3 {land}")].count("turn") == 1


def test_a_near_miss_stops_the_reading(world):
    match, mail = conquest_turn(world)
    example, before = min(match.page(match.awaited[0]).moves), match.step
    (answer,) = world.reply(mail, f"{example.replace('attack', 'atack')}\nstop")
    assert "Did you mean" in answer.words
    assert match.step == before
    assert example.replace(" ", ".") in answer.links("m")[0]


@on_both_databases
def test_a_second_reply_changes_the_card_and_the_same_mail_twice_acts_once(world):
    match = world.start("Ada", "Ben")
    mail, cards = world.mail("Ada"), match.page("Ada").moves
    first = mail.reply(cards[0])
    receive(world.site, first)
    name = re.findall(r"Play the (\w+)", mail.words)[-1]
    assert (
        f"Your secret choice is “Play the {name}"
        in world.reply(mail, f"play {name.lower()}")[-1].words
    )
    receive(world.site, b"Received: by another way\r\n" + first)
    assert world.send() == []
    assert f"Your secret choice is “Play the {name}" in match.page("Ada").text


def test_help_board_and_resign(world):
    match, mail = conquest_turn(world)
    assert "A whole turn can look like this" in world.reply(mail, "Help!")[0].words
    assert world.reply(mail, "board")[0].pictures
    assert "We found no move" in world.reply(mail, "")[0].words
    (answer,) = world.reply(mail, "resign")
    assert match.summary["status"] == "running"
    world.open(answer.link("Resign")).press("Yes")
    assert match.summary["status"] == "over"


def test_the_token_is_the_credential(world):
    match, mail = conquest_turn(world)
    token_address, before = mail.message["Reply-To"].addresses[0].addr_spec, match.step
    assert len(token_address.partition("@")[0]) <= 64
    forged = token_address.replace(f"-{before}-", f"-{before + 1}-")
    for to in ("play@example.org", forged):
        assert world.reply(mail, "stop", To=to, In_Reply_To=None) == []
    assert world.reply(mail, "board", To=token_address.upper(), In_Reply_To=None)
    references = f"<other@example.org> {mail.message['Message-ID']}"
    assert world.reply(
        mail, "board", To="play@example.org", In_Reply_To=None, References=references
    )
    world.sign_in(match.awaited[0]).open("/settings").press("Switch off")
    world.send()
    assert (world.reply(mail, "stop"), match.step) == ([], before)


def test_the_token_can_ride_in_the_subject(make_world):
    world = make_world(PBEM_REPLY_TOKEN="subject")
    _match, mail = conquest_turn(world)
    assert mail.message["Reply-To"].addresses[0].addr_spec == "play@example.org"
    assert "Played: “Stop attacking" in world.reply(mail, "stop", In_Reply_To=None)[0].words


def test_a_robot_that_looks_like_a_person_is_not_answered_for_ever(world):
    _match, mail = conquest_turn(world)
    answers = [one for _ in range(18) for one in world.reply(mail, "Thank you for your mail.")]
    assert ["the last for a while" in one.words for one in answers] == [False] * 14 + [True]
    assert "Played: “Stop attacking" in world.reply(mail, "stop")[0].words
