"""The writers, which gather what a template needs, or find that its mail is no longer needed."""

from pbem.mail.letters.templates import writer
from pbem.mail.letters.writers import (
    accounts,
    answers,
    before_a_match,
    digest,
    league_news,
    leagues,
    matches,
    seasons,
)

# Importing a module registers its writers.
__all__ = [
    "accounts",
    "answers",
    "before_a_match",
    "digest",
    "league_news",
    "leagues",
    "matches",
    "seasons",
    "writer",
]
