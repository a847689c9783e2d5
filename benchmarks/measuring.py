"""The time and memory that a command takes, with all its children."""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    """`gigabytes` is the peak of the processes' resident memory added together, sampled every 50 ms."""

    seconds: float
    cpu_seconds: float
    gigabytes: float


def run(workspace: Path, *arguments: object) -> Cost:
    return run_python("-m", "ricekg", "--workspace", workspace, *arguments)


def run_python(*arguments: object) -> Cost:
    started, cpu_before, peak = time.perf_counter(), _childrens_cpu(), 0
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile() as log:
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=log) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(True)]))
                time.sleep(0.05)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return Cost(time.perf_counter() - started, _childrens_cpu() - cpu_before, peak / 1e9)


def _childrens_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
