"""What a player on a slow phone waits for, beside the release, in Chromium."""

from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from scripts.bench.builds import builds
from scripts.bench.tools import PHONE_AGENT, report
from tests.support.chromium import PHONE, launched_chromium

MATCHES = 8
"""For each game. The first only warms the servers up."""
FINGER_MS = 80
"""How long a finger rests on the glass."""
_NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 2e5, "uploadThroughput": 1e5}
_TARGETS = {
    "a first visit, KB": 1 / 3,
    "a first visit, ms": 0.5,
    "the next day, ms": 0.6,
    "a tap, KB": 1 / 3,
    "a tap, ms": 0.5,
}
_WITH_FONTS = "document.fonts.ready.then(() => performance.now())"
# It looks at every frame for a link that a finger would hit, once the page's scripts have run.
_WATCH = """
window.tappable = new Promise(done => {
  const look = () => {
    for (const link of document.querySelectorAll(".board a, .panel a[href*='draft=']")) {
      const box = (link.querySelector(".target") ?? link).getBoundingClientRect();
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      if (link.contains(document.elementFromPoint(x, y))) {
        return setTimeout(() => done([performance.now(), {x, y}]));
      }
    }
    requestAnimationFrame(look);
  };
  addEventListener("DOMContentLoaded", () => requestAnimationFrame(look));
  setTimeout(done, 5000, [null, null]);
});
window.took = new Promise(done => addEventListener("pointerup", lifted => {
  const painted = () => setTimeout(() => done(performance.now() - lifted.timeStamp));
  new MutationObserver(() => requestAnimationFrame(painted))
    .observe(document.documentElement, {childList: true});
}));
"""


def waits() -> None:
    figures, program = defaultdict(lambda: ([], [])), [Path(__file__).with_name("aged.py"), "serve"]
    with launched_chromium() as browser, ExitStack() as stack:
        sites = [stack.enter_context(one.serving(MATCHES, program=program)) for one in builds()]
        servers, turns, _sinks = zip(*sites, strict=True)
        for number, pair in enumerate(zip(*turns, strict=True)):
            for side, turn in enumerate(pair):
                url = f"http://127.0.0.1:{servers[side].port}{turn['url']}"
                for what, figure in _two_days(browser, url).items():
                    figures[what, turn["game"]][side].extend([figure] * (number >= 3))
    for (what, game), sides in sorted(figures.items()):
        report(f"{what}, in {game}", *map(median, sides), _TARGETS.get(what))


def _two_days(browser, url: str) -> dict[str, float]:
    device = {"viewport": PHONE, "user_agent": PHONE_AGENT, "is_mobile": True, "has_touch": True}
    with closing(browser.new_context(**device)) as phone:
        phone.add_init_script(_WATCH)
        first = _Tab(phone, url, age=24 * 3600)
        figures = {"a first visit, ms": first.page.evaluate(_WITH_FONTS)}
        figures["a first visit, KB"] = sum(first.settled()) / 1000
        first.page.close()
        tab = _Tab(phone, url)
        figures["the next day, requests"] = len(tab.settled())
        waited, target = tab.page.evaluate("tappable")
        if target:
            figures["the next day, ms"] = waited
            tab.tools.send(
                "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [target]}
            )
            tab.page.wait_for_timeout(FINGER_MS)
            tab.tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            figures["a tap, ms"] = tab.page.evaluate("took")
            figures["a tap, KB"] = sum(tab.settled()) / 1000
    return figures


class _Tab:
    def __init__(self, phone, url: str, age: int = 0):
        self.page, self._sizes = phone.new_page(), []
        self.tools = phone.new_cdp_session(self.page)
        self.tools.send("Network.enable")
        self.tools.send("Network.emulateNetworkConditions", _NETWORK)
        self.tools.send("Network.setExtraHTTPHeaders", {"headers": {"Wanted-Age": str(age)}})
        self.tools.on(
            "Network.loadingFinished", lambda e: self._sizes.append(e["encodedDataLength"])
        )
        self.page.goto(url)

    def settled(self) -> list[int]:
        """Return the bytes of each answer that came over the network since the last call."""
        self.page.wait_for_timeout(700)
        sizes, self._sizes = list(filter(None, self._sizes)), []
        return sizes
