from hypothesis import given
from hypothesis import strategies as st

from pbem.gamekit.moves import places
from pbem.leagues.ratings import Skill, shown, skills_after


@given(
    st.builds(Skill, st.floats(0, 50), st.floats(0.5, 25 / 3)),
    st.lists(st.integers(0, 4), min_size=2, max_size=5).map(places),
)
def test_among_equals_a_better_place_never_gains_less(skill, result):
    after = dict(zip(result, skills_after([skill] * len(result), result), strict=True))
    for figure in (shown, lambda new: new.mu):
        by_place = [figure(after[place]) for place in sorted(after)]
        assert by_place == sorted(by_place, reverse=True)


def test_those_who_are_level_share_what_their_places_would_bring():
    def after(*result):
        return [shown(new) for new in skills_after([Skill()] * 4, result)]

    assert after(2, 1, 3, 4) == [1081, 1120, 1017, 868]
    assert after(1, 1, 3, 4) == [1100, 1100, 1017, 868]
