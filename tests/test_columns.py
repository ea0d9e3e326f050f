import json

from hypothesis import given
from hypothesis import strategies as st

from travelagent import columns

NAMES = st.sampled_from(["id", "same", "count", "distinct", "picks", "names", "fields", "items"])
VALUES = st.recursive(
    st.sampled_from([None, True, 1, 1.5, 0, False, "", "a"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=8,
)


@given(st.lists(VALUES, max_size=6), st.integers(1, 3))
def test_any_list_comes_back_exactly_as_it_was(values, times):
    stored = json.dumps(columns.pack(values * times))
    assert json.dumps(columns.unpack(json.loads(stored))) == json.dumps(values * times)


def test_what_many_values_share_is_written_once():
    offers = [{"id": n, "slices": [{"flight": f"UA{n % 2}"}, {"flight": "UA9"}]} for n in range(50)]
    assert json.dumps(columns.pack(offers)).count("UA") == 3
