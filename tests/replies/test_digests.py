"""A reply to the one mail a day plays only in the match and the position that it answers."""

import pytest
from sqlmodel import select

from pbem.db.notices import requeue
from pbem.db.tables import Delivery, Notice
from pbem.display.match_names import short_name
from tests.support.conversations import answer_to, card, sealed
from tests.support.databases import on_both_databases


def two_matches(world):
    world.choose_mail("Ada", Delivery.DIGEST)
    matches = [world.start("Ada", other) for other in ("Ben", "Cy")]
    world.skip(days=1)
    return matches, world.mail("Ada", "digest"), [short_name(match.id) for match in matches]


def cards(matches, which=None):
    if which is None:
        return [sealed(match, "Ada") for match in matches]
    return [card(match, "Ada", which)[0] for match in matches]


@on_both_databases
def test_moves_count_beside_each_short_name(world):
    matches, digest, (first, second) = two_matches(world)
    assert "name before its moves" in answer_to(world, digest, cards(matches, 0)[0]).words
    for n, text in enumerate(
        (
            f"{second.lower()}\n{{1}}\n\n{first}: {{0}}",
            f"Hi all,\n{first}: {{0}}, {second}: {{1}}",
            f"{first} {{0}} please\n({second}): {{1}}",
            f"{first}: {{0}}. {second} {{1}}",
        )
    ):
        moves = cards(matches, n % 2)
        assert len(world.reply(digest, text.format(*moves))) == 2
        assert cards(matches) == moves


def test_moves_count_under_quoted_headings_but_not_below_the_whole_quote(world):
    matches, digest, names = two_matches(world)
    quoted, moves = [f"> {line}" for line in digest.text.splitlines()], cards(matches, 0)
    world.reply(digest, "\n".join([*quoted, moves[1], "-- "]))
    assert cards(matches) == [None, None]
    for name, move in zip(names, moves, strict=True):
        heading = next(n for n, line in enumerate(quoted) if f"({name})" in line)
        quoted.insert(heading + 4, move)
    world.reply(digest, "\n".join([*quoted, "-- "]))
    assert cards(matches) == moves


@pytest.mark.parametrize("doubt", ["Against Cy:", "{}0", "play A in {}", "Never ({})"])
def test_a_line_that_is_left_over_holds_back_every_match(world, doubt):
    matches, digest, (first, second) = two_matches(world)
    own, other = cards(matches, 0)
    world.reply(digest, f"{second}: {other}\n{first}\n{doubt.format(second)}\n{own}")
    assert cards(matches) == [None, None]


def test_talk_ends_where_the_next_match_begins(world):
    matches, digest, (first, second) = two_matches(world)
    move = cards(matches, 0)[1]
    world.reply(digest, f"{first}: say: Good luck {second}: {move}")
    assert [row.text for row in world.dump()["chat_message"]] == ["Good luck"]
    assert cards(matches) == [None, move]


def test_a_match_that_is_named_with_no_move_is_not_passed_over(world):
    matches, digest, (first, second) = two_matches(world)
    sent = world.reply(digest, f"{first}, {second}: {cards(matches, 0)[1]}")
    assert cards(matches) == [None, None]
    assert any("name before its moves" in mail.words for mail in sent)


def test_a_name_that_two_matches_have_plays_in_neither(world, monkeypatch):
    monkeypatch.setattr("pbem.display.match_names.zlib.crc32", lambda _bytes: 7)
    matches, digest, (name, _same) = two_matches(world)
    answer = answer_to(world, digest, f"{name}: {cards(matches, 0)[0]}")
    assert ("same name" in answer.words, cards(matches)) == (True, [None, None])


def test_a_digest_that_is_written_again_does_not_lend_its_positions_to_the_first(world):
    """As when a copy of the data folder is put back, in which it was still queued."""
    world.choose_mail("Ada", Delivery.DIGEST)
    match = world.start("Ada", "Ben", game="conquest")
    world.skip(days=1)
    first = world.mail("Ada", "digest")
    match.move_well()
    with world.site.db.writing() as session:
        requeue(session.exec(select(Notice).where(Notice.kind == "digest")).one(), world.now)
    second, step = world.mail("Ada", "digest"), match.step
    assert second.message["Message-ID"] == first.message["Message-ID"]
    assert "use your newest mail" in answer_to(world, first, "stop").words
    assert match.step == step
    world.reply(second, "stop")
    assert match.step > step
