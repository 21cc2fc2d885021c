"""Conquest hides nothing: dice that have not been rolled are in no state."""


def redraw(log, seat, rng):
    return log


redraw.finds_secrets = False
