"""How fair Conquest's map and starting units are, in seeded games between two bots."""

from statistics import mean

from pbem.games.conquest import GAME
from tests.support.playing import play_out

GAMES = 1000


def main() -> None:
    scores, can_attack = [], []
    for number in range(GAMES):
        played = play_out(GAME, 2, str(number), bots=[1, 2])
        scores.append(GAME.scores(played.states[-1]))
        can_attack.append(len(GAME.legal(played.states[1], 1)) > 1)
    decided = [first > second for first, second in scores if first != second]
    print(f"Conquest: seat 1 wins {mean(decided):.1%} of the {len(decided)} games decided")
    print(f"  {mean(0 in score for score in scores):.1%} end in a wipe-out")
    print(f"  {mean(can_attack):.1%} allow an attack in round 1")


if __name__ == "__main__":
    main()
