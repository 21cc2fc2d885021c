"""The checks that every game must pass. `pbem game check` and our own tests both run them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pbem.checking import mail, rules, secrets, teaching, words
from pbem.checking.trial import NotCheckedError, Trial
from pbem.gamekit.contract import AnyGame

CHECKS: dict[str, Callable[[Trial], None]] = {
    "matches end and replay": rules.matches_end_and_replay,
    "legal moves play, and others don't": rules.only_legal_moves_play,
    "notation goes there and back": rules.notation_goes_there_and_back,
    "nonsense is refused": rules.nonsense_is_refused,
    "drafts agree with confirming": rules.drafts_agree,
    "bots play legal moves": rules.bots_play_legal_moves,
    "sealed moves stay secret": secrets.sealed_moves_stay_secret,
    "views and drafts keep what was dealt secret": secrets.dealt_secrets_stay_secret,
    "imagined states fit the view": secrets.imagined_states_fit,
    "everything has words": words.everything_has_words,
    "replies are understood": words.replies_are_understood,
    "the lesson replays, and can be tapped": teaching.lesson_can_be_tapped,
    "terms are explained": teaching.terms_are_explained,
    "hints are legal": teaching.hints_are_legal,
    "mail stays small, and the pages open": mail.mail_stays_small,
}


@dataclass(frozen=True)
class Result:
    check: str
    fault: str = ""
    """What is wrong, with the seed and the moves that lead there."""
    why_skipped: str = ""

    def __str__(self) -> str:
        if self.fault:
            return f"FAILED  {self.check}\n{self.fault}"
        if self.why_skipped:
            return f"skipped {self.check}: {self.why_skipped}"
        return f"ok      {self.check}"


def check_game(game: AnyGame) -> Iterator[Result]:
    """Run each check on every variant and number of players, until its first fault."""
    trials = [
        Trial(one, players)
        for one in map(game.in_variant, (None, *game.variants))
        for players in one.player_counts
    ]
    for name, check in CHECKS.items():
        result = _run(name, check, trials)
        yield result
        if result.fault and check is rules.matches_end_and_replay:
            return  # The others need its matches.


def _run(name: str, check: Callable[[Trial], None], trials: list[Trial]) -> Result:
    for trial in trials:
        trial.look_away()
        try:
            check(trial)
        except NotCheckedError as why:
            return Result(name, why_skipped=str(why))
        except (Exception, SystemExit) as error:
            return Result(name, trial.describe(error))
    return Result(name)
