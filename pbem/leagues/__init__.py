"""Competitions: leagues, cups and ladders.

A league has seasons, a season has divisions, and a division has entries, one for each player, and
fixtures, one for each match. No result is stored here. `results` works each out from its match and
its rulings, and tables, who is out, titles and ratings all follow from that.
"""
