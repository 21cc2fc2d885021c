"""Plays a whole match of each game at phone size, from the mails, and counts the taps of a turn."""

import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median

from pbem.games import all_games
from tests.support.chromium import launched_chromium
from tests.support.mail import running_smtp_server
from tests.support.phone import play_on_a_phone
from tests.support.world import World


def main() -> None:
    with launched_chromium() as chromium:
        for game in sys.argv[1:] or all_games():
            for javascript in (False, True):
                with tempfile.TemporaryDirectory() as data, running_smtp_server() as smtp:
                    world = World(Path(data), smtp, seed=1 + javascript, PBEM_BASE_URL="")
                    with closing(world.site.db):
                        phone = play_on_a_phone(world, chromium, game, javascript)
                print(
                    f"{game}, {'with' if javascript else 'without'} JavaScript: "
                    f"median {median(phone.taps):g} taps, "
                    f"turns by taps {dict(sorted(Counter(phone.taps).items()))}, "
                    f"{phone.drags} of {sum(phone.taps)} targets needed a drag",
                    flush=True,
                )


if __name__ == "__main__":
    main()
