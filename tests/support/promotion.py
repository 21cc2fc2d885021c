"""What must hold between one season's final tables and the next season's divisions."""

from pbem.leagues.formats.divisions.promotion import Zone


def check_moves(tables, divisions):
    """Each table has its players' zones, by place. Each division has its players."""
    level_of = {player: level for level, division in enumerate(divisions) for player in division}
    for was, table in enumerate(tables):
        levels = [level_of[player] for player in table if player in level_of]
        assert levels == sorted(levels), "someone is below one who finished behind them"
        for player in table.keys() & level_of.keys():
            lowest = was + {Zone.UP: -1, Zone.SAFE: 0}.get(table[player], 1)
            assert level_of[player] <= lowest, (player, table[player])
