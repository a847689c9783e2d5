import pickle

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.cli.spelling import in_terminal
from ricekg.core.language import speaking
from ricekg.core.messages import OR, Message, joined, phrase, unpacked, worded
from ricekg.core.remedies import Call, Parameter, spelling

values = st.recursive(
    st.text() | st.integers() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=3).map(lambda items: joined(items, OR))
        | inner.map(lambda value: phrase("({value!r})", value=value))
    ),
    max_leaves=6,
)


@given(values)
def test_a_stored_message_reads_as_it_did_in_either_language(value):
    message = Message("id", "{value} {call}", value=value, call=Call("remove", {"files": ["a"]}))
    again = unpacked(message.packed())
    assert again == message and again.remedy == message.remedy
    assert [again.text(language) for language in ("en", "zh")] == [message.text("en"), message.text("zh")]


def test_each_interface_words_the_remedy_in_its_own_way():
    message = Message("id", "Run {op:build force}, with {param:store=embedded} or {param:max_p}.")
    assert message.remedy == [
        Call("build", {"force": True}),
        Parameter("store", "embedded"),
        Parameter("max_p"),
    ]
    assert str(message) == "Run `build(force=True)`, with `store='embedded'` or `max_p`."
    with spelling(in_terminal):
        assert str(message) == "Run `ricekg build --force`, with --store embedded or --max-p."


def test_a_users_text_is_neither_translated_nor_read_as_a_template_or_a_shell_word():
    call = Call("remove", {"kind": "documents", "files": ["a b; rm"]})
    message = Message("id", "{name} {other} {call}", name="{op:build}", other="none", call=call)
    with spelling(in_terminal):
        assert message.text("zh") == "{op:build} none `ricekg remove documents 'a b; rm'`"


def test_cells_are_worded_when_they_are_read():
    cells = pl.Series([phrase("up to date").packed(), "as an earlier release wrote it", None])
    rows = pl.DataFrame({"a": ["SD1", None]})
    with speaking("zh"):
        assert worded(cells).to_list() == ["已是最新", "as an earlier release wrote it", None]
        either = phrase("{a} or {b}", a=pl.col("a"), b="D1").column()
    assert rows.select(either).to_series().to_list() == ["SD1 或 D1", None]


def test_an_error_keeps_its_id_and_language_in_another_process():
    with speaking("zh"), pytest.raises(RicekgError) as raised:
        raise RicekgError("no_graph", "{path} has no graph yet. Run {op:build}.", path="here")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.message.id, str(error)) == ("no_graph", str(raised.value))
    assert "here" in str(error) and "has no graph" not in str(error)
