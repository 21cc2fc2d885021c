import sys

from scripts.bench import mail, moves, release, scale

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
}

for name in sys.argv[1:] or PARTS:
    PARTS[name]()
