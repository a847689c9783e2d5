import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys
from ricekg.cli.console import prepare_console
prepare_console()
print(open(sys.argv[1], encoding="utf-8").read(), sys.argv[2])
"""


@pytest.mark.parametrize(
    "settings", [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "gbk"}]
)
def test_chinese_paths_and_arguments_reach_a_pipe_as_utf_8(tmp_path, settings):
    (file := tmp_path / "基因.txt").write_text("稻🌾", encoding="utf-8")
    command = [sys.executable, "-c", PROGRAM, file, "株高"]
    assert subprocess.check_output(command, env=os.environ | settings).decode().strip() == "稻🌾 株高"
