"""Who may ask what the bot would do, and its answer."""

from pbem.db.tables import Seat
from pbem.gamekit.dice import Dice
from pbem.gamekit.drafts import Draft
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.moving import may_move


def why_no_hint(match: MatchContext, seat: Seat) -> str:
    """Return why the seat gets no hint now, or nothing if it may have one."""
    if match.row.league_id or any(other.player_id for other in match.seats if other is not seat):
        return _("To keep it fair, there are hints only in a friendly match against bots.")
    return "" if may_move(match, seat) else _("There is nothing for you to do just now.")


def with_hint(draft: Draft, step: int) -> Draft:
    """Return the draft with the bot's moves added. Asking again gives the same."""
    # The match's own dice would tell of its seed, and of what its bots will play.
    return draft.finished_by_bot(Dice("hint", step))
