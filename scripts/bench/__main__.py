import sys

from scripts.bench import mail, moves, scale

PARTS = {
    "moves": moves.against_the_floor,
    "loading": moves.loading,
    "scale": scale.many_matches,
    "season": scale.large_season,
    "latency": mail.latency,
    "backlog": mail.backlog,
}

for name in sys.argv[1:] or PARTS:
    PARTS[name]()
