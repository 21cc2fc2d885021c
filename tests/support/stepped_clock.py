"""`pbem`, with a system clock that is off by the seconds in the file that CLOCK_FILE names."""

import os
import threading
import time
from pathlib import Path

import time_machine

from pbem.cli import main


def wrong_time():
    return time_machine.escape_hatch.time.time() + offset()


def offset():
    return float(Path(os.environ["CLOCK_FILE"]).read_text())


def follow_the_file(clock, known):
    while True:
        if (wanted := offset()) != known:
            known = wanted
            clock.move_to(wrong_time())
        time.sleep(0.01)


if __name__ == "__main__":
    first = offset()
    with time_machine.travel(time.time() + first) as clock:
        threading.Thread(target=follow_the_file, args=(clock, first), daemon=True).start()
        main()
