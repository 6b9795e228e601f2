from hypothesis import given
from hypothesis import strategies as st

from sentprune.compressors.whole.versions import Version, fill
from sentprune.text.mending import Cut

# For each version, what it adds to the one before in value and length, and its bound's error.
STEPS = st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9), st.integers(0, 2)), min_size=1)


def ladder(steps):
    versions, value, length = [], 0, 0
    for gain, growth, error in steps:
        value, length = value + gain, length + growth
        versions.append(Version(value, length, lambda n=length + error: Cut("x" * n, ()), len))
    return versions


@given(st.lists(STEPS, max_size=5), st.integers(0, 60))
def test_true_lengths_fit_and_no_better_version_would(sentences, room):
    ladders, plan = dict(enumerate(map(ladder, sentences))), {}
    fill(plan, ladders, room)
    left = room - sum(len(version.cut.text) for version in plan.values())
    assert left >= 0
    for key, versions in ladders.items():
        value, length = (plan[key].value, len(plan[key].cut.text)) if key in plan else (0, 0)
        assert all(len(v.cut.text) - length > left for v in versions if v.value > value)


def test_room_goes_to_the_most_value_for_its_length():
    ladders = {"long": ladder([(6, 6, 0)]), "dense": ladder([(1, 2, 0), (7, 2, 0)])}
    fill(plan := {}, ladders, 7)
    assert plan == {"dense": ladders["dense"][1]}
