"""A player with a phone, who gets from a turn's mail to its end in as few taps as they can."""

from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from pbem.gamekit.contract import Sketch
from pbem.gamekit.dice import Dice
from pbem.gamekit.drafts import Draft
from pbem.gamekit.voice import Voice
from tests.support.chromium import PHONE, serving, show

_IN_VIEW = """element => {
  const box = (element.querySelector(".target") ?? element).getBoundingClientRect();
  const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return element.contains(hit);
}"""
_SCREEN = """() => {
  const box = selector => document.querySelector(selector)?.getBoundingClientRect();
  const buttons = [...document.querySelectorAll(".panel a, .panel button")];
  return {
    scrolled: scrollY,
    words: box(".screen .banner").top,
    board: Math.min(box(".board").bottom, box(".panel").top || innerHeight) - box(".board").top,
    lowest: Math.max(0, ...buttons.map(button => button.getBoundingClientRect().bottom)),
    thinnest: Math.min(44, ...buttons.map(button => button.getBoundingClientRect().height)),
  };
}"""
_LINKS = "links => links.map(link => link.getAttribute('href'))"
_VALUES = "fields => fields.map(field => field.value)"
LEAST_BOARD = 280


@dataclass
class Phone:
    page: object
    match: object
    name: str
    taps: list = field(default_factory=list)
    """For each turn."""
    drags: int = 0
    """How often the wanted target lay outside what was shown."""

    def play_turn(self, mail):
        self.taps.append(0)
        turn = self._turn_number()
        show(self.page, mail)
        self._check_first_screen()
        draft, label = self._intent()
        button = self.page.get_by_role("link", name=label).first
        is_shortest = button.count() and not draft.game.to_share(draft.drafted[-1].before.view)
        self._tap(button if is_shortest else self.page.locator("a:has(img)"))
        self._draft_and_confirm(draft)
        while self._turn_number() == turn:
            self._draft_and_confirm(self._intent()[0])

    def _turn_number(self):
        with self.match.read() as context:
            turn = context.pending_turn(context.seat(context.names.index(self.name) + 1))
            return turn and turn.number

    def _intent(self):
        """What the bot would draft among the shortcuts, and the label of its first move."""
        with self.match.read() as context:
            game, number, state = context.game, context.names.index(self.name) + 1, context.state
            voice = Voice(number, context.names)
            draft = Draft(game, Sketch(game.view(state, number), game.legal(state, number)))
        while draft.now.legal:
            firsts = [one.moves[0] for one in game.shortcuts(draft.now, voice)] or draft.now.legal
            move = game.bot(draft.now.view, list(dict.fromkeys(firsts)), Dice("phone"))
            draft = draft.with_moves([move])[0]
        return draft, draft.labels(voice)[0]

    def _draft_and_confirm(self, draft):
        ends = len(draft.moves) > 1 and draft.game.ends_turn(draft.moves[-1])
        wanted = draft.moves[: len(draft.moves) - ends]
        fields = self.page.locator(".confirm input[name=move]")
        while len(drafted := fields.evaluate_all(_VALUES)) < len(wanted):
            self._check_screen()
            self._tap(self._next_link(wanted, draft.game.choices(wanted[len(drafted)])[0]))
        assert drafted == list(map(str, wanted))
        self._check_screen()
        self._tap(self.page.locator(".confirm button"))

    def _next_link(self, wanted, pick):
        texts, links = list(map(str, wanted)), self.page.locator(".screen a:visible, a.brief")

        def progress(href):
            query = parse_qs(urlsplit(href).query)
            moves = query.get("draft", [])
            if moves != texts[: len(moves)] or query.get("pick", [pick]) != [pick]:
                return -1
            return 2 * len(moves) + ("pick" in query)

        scores = list(map(progress, links.evaluate_all(_LINKS)))
        best = [links.nth(n) for n, score in enumerate(scores) if score == max(scores)]
        in_view = [link for link in best if link.evaluate(_IN_VIEW)]
        self.drags += not in_view
        return (in_view or best)[0]

    def _tap(self, element):
        self.taps[-1] += 1
        assert self.taps[-1] < 40, "the turn does not end"
        target = element.locator(".target")
        with self.page.expect_navigation():
            (target if target.count() else element).click()

    def _check_screen(self):
        self.page.evaluate("document.getAnimations().forEach(one => one.finish())")
        seen = self.page.evaluate(_SCREEN)
        assert (seen["scrolled"], seen["thinnest"]) == (0, 44), self.page.url
        assert seen["words"] >= 0
        assert seen["lowest"] <= PHONE["height"]
        assert seen["board"] >= LEAST_BOARD, (seen, self.page.url)

    def _check_first_screen(self):
        move = self.page.locator("td[bgcolor] a").first.bounding_box()
        board = self.page.locator("img").bounding_box()
        assert move["y"] + move["height"] <= board["y"] <= PHONE["height"] - 200


def play_on_a_phone(world, chromium, game, javascript, turns=1000, moves_before=0):
    """Ada plays from her mails, and Ben as the bot would. Returns her phone."""
    options = {"viewport": PHONE, "java_script_enabled": javascript}
    with serving(world), chromium.new_context(**options) as context:
        match, page, complaints = world.start("Ada", "Ben", game=game), context.new_page(), []
        page.on("pageerror", complaints.append)
        page.on("console", lambda message: complaints.append(message.text))
        phone = Phone(page, match, "Ada")
        for _move in range(moves_before):
            match.move_well()
        while match.awaited and len(phone.taps) < turns:
            if "Ada" in match.awaited:
                world.skip(minutes=10)
                phone.play_turn(world.mail("Ada", "turn"))
            else:
                match.move_well()
    assert complaints == []
    return phone
