import polars as pl
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ricekg.core.names import name_key
from ricekg.kg.assembly.identity import name_keys

PIECES = [*"12aB _.;-/(\t\0\x1c·α亞１", "alpha", "Beta"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join)))
@example(["1-2-3-4", "GH3_.1", "SD-1", "-1 a 2-", ""])
def test_a_column_gets_the_keys_that_look_ups_use(names):
    assert name_keys(pl.Series(names, dtype=pl.String)).to_list() == list(map(name_key, names))
