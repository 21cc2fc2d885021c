"""Moves as text."""

from pbem.gamekit.moves import Move, read_notation

_FORMS = (r"attack \S+ \S+", r"place (?:0|[1-9][0-9]{0,8}) \S+", "stop")


def parse(text: str) -> Move:
    return read_notation(text, _FORMS)


def choices(move: Move) -> tuple[str, ...]:
    match move.verb, move.args:
        case "attack", (source, target):
            return f"from {source}", f"to {target}"
        case "place", (units, territory):
            return f"in {territory}", units
    return (str(move),)
