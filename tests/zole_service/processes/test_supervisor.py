import os
import signal

import psutil
import pytest

# Tests count its processes once `up` exists, when a `touch` could still be one of them.
FAMILY = """
text = "sleep 600 & echo $$ $! >> lives; : > up; wait"
supervise([script("family", text, ready=made("up"))], on_ready=announce)
"""

STUBBORN = """
text = "trap 'touch asked' TERM; touch up; while :; do sleep 600 & wait; done"
supervise([script("stubborn", text, ready=made("up"), grace_seconds={grace})], on_ready=announce)
"""


def test_a_child_starts_only_when_the_one_before_it_is_ready(run_supervisor, until):
    supervisor = run_supervisor("""
        def slow_probe(probes=[]):
            probes.append(None)
            with open("order", "a") as order:
                order.write("probe\\n")
            return len(probes) == 30
        supervise([
            script("first", "exec sleep 600", ready=slow_probe),
            script("second", "echo second >> order; exec sleep 600"),
        ])
    """)
    until(lambda: "second" in supervisor.lines("order"))
    assert supervisor.lines("order") == ["probe"] * 30 + ["second"]


def test_a_child_gets_its_variables_and_descriptors(run_supervisor, until):
    supervisor = run_supervisor("""
        os.environ["INHERITED"] = "zole"
        os.dup2(os.open("said", os.O_WRONLY | os.O_CREAT), 9)
        text = "echo $EXTRA $INHERITED >&9; exec sleep 600"
        supervise([script("echo", text, env={"EXTRA": "maza"}, pass_fds=(9,))])
    """)
    assert until(lambda: supervisor.lines("said")) == ["maza zole"]


def test_a_dead_child_is_restarted_once_its_workers_are_gone(run_supervisor, until, alive):
    supervisor = run_supervisor(FAMILY)
    supervisor.await_file("all-ready")
    master, worker = (psutil.Process(int(pid)) for pid in supervisor.lines("lives")[0].split())
    master.kill()
    until(lambda: len(supervisor.lines("lives")) == 2)
    assert not alive(worker)


def test_a_child_whose_lifeline_is_killed_is_replaced(run_supervisor, until, alive):
    supervisor = run_supervisor(FAMILY)
    supervisor.await_file("all-ready")
    master = psutil.Process(int(supervisor.lines("lives")[0].split()[0]))
    os.kill(os.getpgid(master.pid), signal.SIGKILL)
    until(lambda: len(supervisor.lines("lives")) == 2)
    assert not alive(master)


def test_a_child_that_keeps_dying_is_restarted_ever_more_slowly(run_supervisor, until):
    supervisor = run_supervisor("""
        text = "import time; print(time.time(), file=open('lives', 'a'))"
        supervise([Child("brief", [sys.executable, "-c", text])])
    """)
    until(lambda: len(supervisor.lines("lives")) >= 4)
    starts = [float(line) for line in supervisor.lines("lives")]
    assert starts[2] - starts[1] >= 0.25
    assert starts[3] - starts[2] >= 0.5


@pytest.mark.parametrize(
    ("child", "message"),
    [
        ('script("api", "exit 3", ready=lambda: False)', "api exited with status 3 before it was"),
        ('Child("api", ["./absent"])', "Cannot start api: [Errno 2]"),
    ],
)
def test_a_child_that_cannot_start_stops_the_rest(run_supervisor, child, message):
    supervisor = run_supervisor(f"""
        text = "trap 'echo stopped > first; exit' TERM; touch up; sleep 600 & wait"
        supervise([script("first", text, ready=made("up")), {child}], on_ready=announce)
    """)
    assert supervisor.wait() == 1
    assert f"StartupError: {message}" in supervisor.lines("output")[-1]
    assert supervisor.lines("first") == ["stopped"]
    assert not (supervisor.directory / "all-ready").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_every_process(run_supervisor, number):
    supervisor = run_supervisor(
        "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)" + FAMILY
    )
    supervisor.await_file("all-ready")
    assert len(supervisor.survivors()) == 3
    supervisor.process.send_signal(number)
    assert supervisor.wait() == 0
    assert supervisor.survivors() == []


def test_under_nohup_a_hangup_changes_nothing(run_supervisor, until):
    supervisor = run_supervisor(
        "import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)" + FAMILY
    )
    supervisor.await_file("all-ready")
    supervisor.process.send_signal(signal.SIGHUP)
    os.kill(int(supervisor.lines("lives")[0].split()[0]), signal.SIGKILL)
    until(lambda: len(supervisor.lines("lives")) == 2)
    assert supervisor.process.poll() is None


def test_a_signal_during_start_up_starts_nothing_more(run_supervisor, tmp_path):
    supervisor = run_supervisor("""
        supervise([
            script("slow", "touch up; exec sleep 600", ready=lambda: False),
            script("later", "touch later"),
        ], on_ready=announce)
    """)
    supervisor.await_file("up")
    supervisor.process.terminate()
    assert supervisor.wait() == 0
    assert supervisor.survivors() == []
    assert not (tmp_path / "later").exists()
    assert not (tmp_path / "all-ready").exists()


def test_the_store_is_stopped_after_its_users_who_stop_together(run_supervisor):
    supervisor = run_supervisor("""
        def child(name, finish, **options):
            text = f"trap '{finish}; echo {name} >> stops; exit' TERM; touch {name}; "
            return script(name, text + "sleep 600 & wait", ready=made(name), **options)
        def meet(mine, theirs):
            return f"touch {mine}; until [ -e {theirs} ]; do sleep 0.1; done"
        supervise([
            child("store", "true", stop_last=True),
            child("api", meet("a", "b")),
            child("clock", meet("b", "a")),
        ], on_ready=announce)
    """)
    supervisor.await_file("all-ready")
    supervisor.process.terminate()
    assert supervisor.wait() == 0
    assert supervisor.lines("stops") in (["api", "clock", "store"], ["clock", "api", "store"])


def test_a_child_that_will_not_stop_is_killed_after_its_grace(run_supervisor):
    supervisor = run_supervisor(STUBBORN.format(grace=0.2))
    supervisor.await_file("all-ready")
    supervisor.process.terminate()
    assert supervisor.wait() == 0
    assert supervisor.survivors() == []


def test_a_second_ctrl_c_cuts_the_grace_short(run_supervisor):
    supervisor = run_supervisor(STUBBORN.format(grace=600))
    supervisor.await_file("all-ready")
    supervisor.process.send_signal(signal.SIGINT)
    supervisor.await_file("asked")
    supervisor.process.send_signal(signal.SIGINT)
    assert supervisor.wait() == 0
    assert supervisor.survivors() == []


def test_children_and_their_workers_end_when_the_supervisor_is_killed(run_supervisor, until):
    supervisor = run_supervisor(FAMILY)
    supervisor.await_file("all-ready")
    assert len(supervisor.survivors()) == 3
    supervisor.process.kill()
    until(lambda: not supervisor.survivors())
