import sys
import threading
from contextlib import redirect_stderr

from ricekg import RicekgError
from ricekg.core.progress import say
from ricekg.ui import tasks
from ricekg.ui.remarks import Overheard


def test_one_task_runs_at_a_time_and_stops_at_its_next_step():
    begun, released, reached = threading.Event(), threading.Event(), []

    def work():
        say("Reading pages ...")
        say("One page is odd.")
        begun.set()
        released.wait(30)
        say("Reading pages: 2 of 3")
        reached.append("end")

    with redirect_stderr(Overheard(sys.stderr)):
        tasks.start(("first", ""), work)
        begun.wait(30)
        tasks.start(("second", ""), lambda: reached.append("second"))
        task = tasks.latest()
        assert (task.label[0], task.step) == ("first", "Reading pages ...")
        task.stop()
        released.set()
        task.join(30)
    assert (task.was_stopped, task.remarks, reached) == (True, ["One page is odd."], [])


def test_a_mistake_is_kept_for_the_page():
    def work():
        raise RicekgError("No such file.")

    tasks.start(("add", ""), work)
    tasks.latest().join(30)
    assert str(tasks.latest().error) == "No such file."
