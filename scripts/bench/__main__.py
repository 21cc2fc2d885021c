import sys

from scripts.bench import inputs, mail, moves, release, scale

PARTS = {
    "turn": release.whole_turn,
    "pages": release.late_pages,
    "provider": release.slow_provider,
    "start": release.start_up,
    "memory": release.memory,
    "moves": moves.against_the_floor,
    "loading": moves.loading,
    "scale": scale.many_matches,
    "season": scale.large_season,
    "latency": mail.latency,
    "backlog": mail.backlog,
    "inputs": inputs.at_their_limits,
}

for name in sys.argv[1:] or PARTS:
    PARTS[name]()
