import signal
import socket
import sys

import psutil
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from ricekg import RicekgError, Workspace
from ricekg.core.language import speaking
from ricekg.ui import session
from ricekg.ui.access import access_for
from ricekg.ui.server import serve


def test_a_missing_workspace_that_nobody_may_fill_is_refused(tmp_path):
    with pytest.raises(RicekgError, match="There is no workspace"):
        serve(Workspace(tmp_path / "nothing"), 8501, open_browser=False, read_only=True)


def test_a_busy_port_is_refused(sample_workspace):
    with (
        socket.create_server(("127.0.0.1", 0)) as busy,
        pytest.raises(RicekgError, match="another with --port"),
    ):
        serve(sample_workspace, busy.getsockname()[1], open_browser=False)


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl+C as a signal")
def test_it_keeps_to_loopback_and_leaves_no_process(sample_workspace, serving):
    with serving(sample_workspace) as server:
        process, stream = psutil.Process(server.pid), f"ws://127.0.0.1:{server.port}/_stcore/stream"
        assert {one.laddr.ip for one in process.net_connections()} == {"127.0.0.1"}
        with pytest.raises(InvalidStatus):
            connect(stream, origin="http://localhost:1", proxy=None)
        with connect(stream, proxy=None) as line:
            request = BackMsg(rerun_script={"page_name": "cypher", "query_string": "cypher=RETURN+1"})
            line.send(request.SerializeToString())
            replies = [ForwardMsg.FromString(line.recv())]
            while not replies[-1].HasField("script_finished"):
                replies.append(ForwardMsg.FromString(line.recv()))
        greeting = next(reply.new_session for reply in replies if reply.HasField("new_session"))
        assert not greeting.config.gather_usage_stats
        engines = process.children(recursive=True)
        assert engines
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
        assert psutil.wait_procs(engines, timeout=30)[1] == []


@pytest.mark.parametrize(
    ("host", "options", "is_open"),
    [
        ("127.0.0.1", {}, True),
        ("::1", {}, True),
        ("127.0.0.1", {"read_only": True}, False),
        ("127.0.0.1", {"password": "x" * 12}, False),
        ("0.0.0.0", {}, False),
        ("::", {}, False),
    ],
)
def test_only_loopback_edits_without_a_login(host, options, is_open):
    assert access_for(host, **options).is_open is is_open


@pytest.mark.parametrize(
    ("host", "options", "message"),
    [
        ("0.0.0.0", {"password": ""}, "RICEKG_PASSWORD"),
        ("0.0.0.0", {"password": "x" * 12, "read_only": True}, "Choose one"),
        ("my-laptop", {}, "IP address"),
    ],
)
def test_unclear_access_is_refused(host, options, message):
    with pytest.raises(RicekgError, match=message):
        access_for(host, **options)


def test_a_read_only_site_refuses_changes_whatever_the_page_shows(sample_workspace):
    session.open_site(sample_workspace, access_for("0.0.0.0"))
    with pytest.raises(RicekgError, match="read-only"):
        session.editable()


def test_kept_answers_end_with_their_build(sample_copy):
    session.open_site(sample_copy, access_for("127.0.0.1"))
    before = session.ask(Workspace.find, "sd1")
    assert session.ask(Workspace.find, "sd1") is before
    snapshots = sample_copy.path / "snapshots"
    (snapshots / (snapshots / "CURRENT").read_text()).rename(snapshots / "000099")
    (snapshots / "CURRENT").write_text("000099")
    assert session.ask(Workspace.find, "sd1") is not before


def test_kept_answers_are_in_each_visitors_language(sample_workspace):
    session.open_site(Workspace(sample_workspace.path, lang="en"), access_for("127.0.0.1"))
    assert "the sample" in session.ask(Workspace.status)["value"]
    with speaking("zh"):
        assert "the sample" not in session.ask(Workspace.status)["value"]
