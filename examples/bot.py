"""Plays a random legal move wherever one is awaited, until none is.

PBEM_TOKEN=… python examples/bot.py https://play.example.org
"""

import json
import os
import random
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def call(path: str, body: dict[str, object] | None = None) -> Any:
    headers = {
        "Authorization": f"Bearer {os.environ['PBEM_TOKEN']}",
        "Content-Type": "application/json",
    }
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(f"{sys.argv[1]}/api/v1{path}", data, headers), timeout=30) as answer:
        return json.load(answer)


while turns := call("/turns")["turns"]:
    for match in turns:
        move = random.choice(match["legal"])
        try:
            call(f"/matches/{match['id']}/moves", {"step": match["step"], "move": move})
            print(match["id"], move)
        except HTTPError as error:
            if error.code != 409:  # That only means that the match has moved on meanwhile.
                raise
