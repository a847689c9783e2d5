import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.ui.markup import told
from ricekg.ui.messages import catalogue, in_chinese, phrase_in_chinese


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (
            "No entity in the graph is called 'Gene. Yes'. Did you mean Gene, Paper?",
            "图谱中没有名为 'Gene. Yes' 的实体。您是否要找 Gene, Paper？",
        ),
        ("a.b.csv: skipped 2 row(s) above the header.", "a.b.csv：已跳过表头上方的 2 行。"),
        ("Unheard of. The table has no rows. Also new.", "Unheard of. 表格没有数据行。Also new."),
        ("1,024 genes. 3 by curated links.", "1,024 个基因。其中 3 个有人工审编的关系。"),
        ("high: 12 row(s); low 株高", "high：12 行；株高 偏低"),
        ("Parents: IR8, Peta.", "亲本：IR8, Peta。"),
    ],
)
def test_messages_are_translated_and_users_text_is_not(english, chinese):
    assert in_chinese(english) == chinese


def test_every_template_translates_its_own_message_and_keeps_the_values():
    for english, chinese in catalogue().items():
        if english == "{} {}":
            continue
        message = re.sub(r"\{\}", lambda slot: str(7000 + slot.start()), english)
        values = re.findall(r"7\d{3}", message)
        expected = re.sub(r"\{(\d)(?::[mn])?\}", lambda slot, values=values: values[int(slot[1])], chinese)
        assert phrase_in_chinese(message) == expected, english


def test_a_denial_keeps_its_reach():
    reading = "genes NOT (on chromosome 1 OR on chromosome 2) AND regulated by D1 (Gene, Os05g0333200)"
    assert phrase_in_chinese(reading) == (
        "基因：非 (位于第 1 染色体 或 位于第 2 染色体) 且 受 D1 (基因, Os05g0333200) 调控"
    )


def test_real_reasons_and_refusals_keep_no_english(sample_workspace):
    with pytest.raises(RicekgError) as refusal:
        sample_workspace.ask("玉米的株高基因")
    assert not re.search("[a-z]", in_chinese(str(refusal.value)).splitlines()[0])
    reason = sample_workspace.candidates("chr1:38-39Mb", trait="株高")["reason"][0]
    assert in_chinese(reason, {"plant height": "株高"}) == "经人工审编，与 株高 相关（示例）。"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("xq株 .,:;?()[]{}\n'", max_size=60))
def test_what_fits_no_template_is_unchanged(text):
    assert in_chinese(text) == phrase_in_chinese(text) == text


def test_a_remedy_points_to_a_page_or_a_control_and_stays_text():
    shown = told("<b>'--id'</b> is empty. Run `ricekg fetch` or `ricekg add x`, or choose another --label.")
    assert shown == (
        "&lt;b&gt;&#39;--id&#39;&lt;/b&gt; is empty. Use "
        '<a class="inside remedy" href="/sources?tab=add">Sources › Add data</a>'
        ", or choose another “To predict”."
    )


def test_every_message_has_a_translation_and_every_translation_a_message():
    script = Path(__file__).parents[2] / "scripts" / "untranslated.py"
    done = subprocess.run([sys.executable, "-X", "utf8", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"Bring ui/messages.toml up to date:\n{done.stdout}{done.stderr}"
