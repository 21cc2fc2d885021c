"""Competitions: leagues, cups and ladders.

A league has seasons, a season has divisions, and a division has entries, one for each player, and
fixtures, one for each match. Matches know nothing of this: `sweep` copies their results.
"""
