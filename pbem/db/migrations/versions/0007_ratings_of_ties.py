"""Ratings worked out again, so that those who are level get the mean of their places"""

from collections import defaultdict
from itertools import groupby, permutations
from statistics import fmean
from typing import Any

import sqlalchemy as sa
from alembic import op
from openskill.models import PlackettLuce

revision = "0007"
down_revision = "0006"
_MODEL = PlackettLuce()
_RATED = sa.text(
    "SELECT rating.id, game, rating.player_id, fixture_id, seat.number, places, set_places "
    "FROM rating JOIN fixture ON fixture.id = fixture_id "
    "JOIN seat ON seat.match_id = fixture.match_id AND seat.player_id = rating.player_id "
    "ORDER BY rating.id"
).columns(places=sa.JSON, set_places=sa.JSON)


def upgrade() -> None:
    latest: dict[tuple[str, int], Any] = defaultdict(_MODEL.rating)
    changes = []
    for _fixture, group in groupby(op.get_bind().execute(_RATED).all(), lambda row: row.fixture_id):
        rows = list(group)
        teams = [[latest[row.game, row.player_id]] for row in rows]
        places = [(row.set_places or row.places)[row.number - 1] for row in rows]
        outcomes = [
            _MODEL.rate(teams, ranks=list(ranks))
            for ranks in permutations(range(len(rows)))
            if [place for _rank, place in sorted(zip(ranks, places, strict=True))] == sorted(places)
        ]
        for row, own in zip(rows, zip(*outcomes, strict=True), strict=True):
            mu, sigma = fmean(new.mu for (new,) in own), fmean(new.sigma for (new,) in own)
            latest[row.game, row.player_id] = _MODEL.rating(mu, sigma)
            changes.append({"id": row.id, "mu": mu, "sigma": sigma})
    if changes:
        update = sa.text("UPDATE rating SET mu = :mu, sigma = :sigma WHERE id = :id")
        op.get_bind().execute(update, changes)
