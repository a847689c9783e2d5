import threading

from ricekg import RicekgError
from ricekg.core.language import current_language, speaking
from ricekg.core.messages import phrase
from ricekg.core.notes import note
from ricekg.core.progress import progress
from ricekg.ui import tasks


def test_one_task_runs_at_a_time_and_stops_at_its_next_step():
    begun, released, reached = threading.Event(), threading.Event(), []

    def work():
        with progress(phrase("Reading pages")) as report:
            note("odd", "One page is odd.")
            report(1, 3)
            begun.set()
            released.wait(30)
            report(2, 3)
        reached.append("end")

    tasks.start(phrase("first"), work)
    begun.wait(30)
    tasks.start(phrase("second"), lambda: reached.append("second"))
    task = tasks.latest()
    assert (str(task.label), str(task.step)) == ("first", "Reading pages: 1 of 3")
    task.stop()
    released.set()
    task.join(30)
    assert (task.was_stopped, [one.id for one in task.notes], reached) == (True, ["odd"], [])


def test_a_task_speaks_its_starters_language_and_keeps_a_mistake_for_the_page():
    def work():
        raise RicekgError("spoken", "{language}", language=current_language())

    with speaking("zh"):
        tasks.start(phrase("add"), work)
    tasks.latest().join(30)
    assert tasks.latest().error.message.parameters == {"language": "zh"}
