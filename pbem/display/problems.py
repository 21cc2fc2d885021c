"""The site's problems in words: for the operator, and for the top of every page."""

from dataclasses import dataclass

from pbem.language import _
from pbem.text.addresses import without_addresses
from pbem.upkeep.health import Problem, ProblemKind


@dataclass(frozen=True)
class Alert:
    text: str
    words: str = ""
    """What the server said."""


def describe(kind: ProblemKind) -> tuple[str, str]:
    """Return a heading for the operator, and what to do."""
    restart = _("Restart pbem, or its worker if that runs apart, and look at its log.")
    return {
        ProblemKind.NO_SWEEP: (_("Deadlines are not being checked"), restart),
        ProblemKind.NO_SENDER: (_("Mail is not being sent"), restart),
        ProblemKind.NO_READER: (_("Replies are not being read"), restart),
        ProblemKind.SENDING: (
            _("Our mail cannot leave"),
            _(
                "A limit or an outage at your provider passes by itself, and then all mail goes "
                "out. Otherwise check the password and the sender in the settings, and restart."
            ),
        ),
        ProblemKind.STUCK: (
            _("Some of our mail cannot leave"),
            _(
                "Other mail gets through. Check that your provider lets you write to any address, "
                "and look at the server’s log. We keep trying."
            ),
        ),
        ProblemKind.BOUNCING: (
            _("Our mail comes back"),
            _(
                "Other servers refuse us. Run “pbem doctor” to check your domain’s records, and "
                "ask your provider about limits and blocklists. We keep trying."
            ),
        ),
        ProblemKind.MAILBOX: (
            _("Replies cannot be read"),
            _(
                "All clocks stand until they can. An outage at your provider passes by itself. "
                "Otherwise check the mailbox’s password and folder in the settings, and restart."
            ),
        ),
    }[kind]


def alerts(problems: list[Problem]) -> list[Alert]:
    """Return what every visitor is told: at most one thing for mail out, and one for mail in."""
    delayed = _(
        "Our mail is delayed just now. You can still play here. "
        "If you get your turns by mail, a new turn’s clock waits for it."
    )
    unread = _(
        "We can’t read replies by mail just now. None is lost, and nobody runs out of time "
        "meanwhile. You can still play here."
    )
    found: dict[str, Alert] = {}
    for problem in problems:
        if problem.kind is not ProblemKind.NO_SWEEP:
            text = delayed if problem.kind.is_about_sending else unread
            # Any player could write a bounce, so its words are not shown to all the others.
            words = "" if problem.kind is ProblemKind.BOUNCING else problem.words
            found.setdefault(text, Alert(text, without_addresses(words)))
    return list(found.values())


def missing_game_advice() -> str:
    return _("Its matches wait, and their clocks stand. Install or mend its package, and restart.")
