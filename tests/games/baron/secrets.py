"""Changes, in a log, all that a seat has not seen."""

from pbem.games.baron.pieces import MEADOW


def redraw(log, seat, rng):
    setup, moves = log[0], log[1:]
    turned_up = sum(entry["move"].startswith("take") for entry in moves)
    unseen = setup["pile"][turned_up:]
    setup["pile"][turned_up:] = rng.sample(unseen, len(unseen))
    # Two others who have not laid the tile that they were dealt swap hands.
    unshown = [
        number - 1
        for number, hand in enumerate(setup["hands"], 1)
        if number != seat and not any(_shows(entry, number, hand) for entry in moves)
    ]
    hands = setup["hands"]
    for first, second in zip(unshown[::2], unshown[1::2], strict=False):
        hands[first], hands[second] = hands[second], hands[first]
    return log


redraw.finds_secrets = True


def _shows(entry, number, hand):
    words = set(entry["move"].split())
    return entry["seat"] == number and ("discard" in words or words & set(hand) - {MEADOW})
