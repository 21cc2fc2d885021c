"""`pbem`, with a clock that is off by the seconds in the file that CLOCK_FILE names."""

import os
from datetime import datetime, timedelta
from pathlib import Path

import apscheduler.executors.base
import apscheduler.schedulers.base

import pbem.times
from pbem.cli import main


class Stepped(datetime):
    @classmethod
    def now(cls, zone=None):
        seconds = float(Path(os.environ["CLOCK_FILE"]).read_text())
        return datetime.now(zone) + timedelta(seconds=seconds)


if __name__ == "__main__":
    for module in (pbem.times, apscheduler.schedulers.base, apscheduler.executors.base):
        module.datetime = Stepped
    main()
