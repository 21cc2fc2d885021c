"""Prints what some large things cost. It runs under the release too."""

import json
import os
import re
import resource
import subprocess
import sys
import time
from datetime import UTC, datetime
from statistics import median

from tests.support.league import League
from tests.support.mail import running_smtp_server
from tests.support.world import World

REPLIES = 7


def costs(world: World) -> dict[str, float]:
    """Return the milliseconds of CPU for each."""
    world.now = datetime.now(UTC)
    for number in range(30):
        world.start("Ada", f"Ben{number}", game=("rival-kings", "baron", "conquest")[number % 3])
    samples = ((mail, re.search("Or reply “(.*?)”", mail.text)) for mail in world.send())
    replies = [mail.reply(sample[1]) for mail, sample in samples if sample][:REPLIES]
    found = {"pbem receive": median(_received(world, reply) for reply in replies)}

    def page(name: str, url: str) -> float:
        ask = world.signed_in(name).client.get
        return median(_cost(ask, world.site.settings.base_url + url) for _time in range(9))

    found["home, with 30 matches"] = page("Ada", "/")
    league = League(world, [f"A{number}" for number in range(500)], "rival-kings")
    found["a league's page, for 500"] = page("A1", league.url)
    found["its organiser's page"] = page("Org", f"{league.url}/organise")
    names = [f"B{number}" for number in range(2000)]
    found["starting a season for 2,000"] = _cost(League, world, names, "rival-kings")
    return found


def _cost(job, *arguments) -> float:
    began = time.process_time()
    assert getattr(job(*arguments), "status_code", 200) == 200
    return 1000 * (time.process_time() - began)


def _received(world: World, reply: bytes) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command, environment = [sys.executable, "-m", "pbem", "receive"], os.environ | world.environment
    done = subprocess.run(command, env=environment, input=reply, capture_output=True, check=True)
    assert json.loads(done.stdout)["moves"]
    return 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


if __name__ == "__main__":
    with running_smtp_server() as smtp:
        print(json.dumps(costs(World(sys.argv[1], smtp))))
