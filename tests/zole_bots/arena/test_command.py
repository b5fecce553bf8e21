import json
import os
import subprocess
import sys

import pytest

BOTS = """
import os

def first(view):
    print("thinking")
    return view["legal_actions"][0]

def bare(view):
    action = [each for each in view["legal_actions"] if each.pop("turn", None)][:2][-1]
    return action | {"cards": action["cards"][::-1]} if "cards" in action else action

def broken(view):
    return view["trumps"]

def cheat(view):
    view["legal_actions"].append({"type": "play", "card": "QC"})
    return view["legal_actions"][-1]

def dies(view):
    os._exit(1)
"""


@pytest.fixture
def arena(tmp_path):
    (tmp_path / "mine.py").write_text(BOTS)

    def run(*arguments, **environment):
        # -P keeps the current directory off the path, as it is for the installed command.
        command = [sys.executable, "-P", "-c", "from zole_service.cli.main import main; main()"]
        return subprocess.run(
            [*command, "arena", *arguments],
            cwd=tmp_path,
            env=os.environ | {"ZOLE_DEALS": "4", "ZOLE_PROCESSES": "1"} | environment,
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.mark.parametrize("processes", ["1", "2"])
def test_a_bot_in_the_current_directory_plays_and_its_prints_stay_out_of_the_json(arena, processes):
    done = arena("easy", "mine:first", "--seed", "2", "--json", ZOLE_PROCESSES=processes)
    figures = json.loads(done.stdout)
    assert (figures["deals"], figures["seed"]) == (4, 2)
    assert figures["ci95"] > 0
    assert "thinking" in done.stderr
    assert "4 of 4 deals" in done.stderr


def test_a_bot_may_leave_out_the_guard_and_bury_in_either_order(arena):
    done = arena("mine:bare", "easy")
    assert "mine:bare against two of easy" in done.stdout
    assert "lielais" in done.stdout


@pytest.mark.parametrize(
    ("bot", "processes", "said"),
    [
        ("hard", "1", "'hard' is not a bot"),
        ("yours:first", "1", "No module named 'yours'"),
        ("mine:second", "1", "no attribute 'second'"),
        ("mine:broken", "2", "mine:broken raised KeyError('trumps') at "),
        ("mine:cheat", "1", "not one of the view's legal_actions (deal 1 of seed 0"),
        ("mine:dies", "2", "died before it finished"),
    ],
)
def test_a_bad_bot_gets_one_clear_line(arena, bot, processes, said):
    done = arena(bot, "easy", "--json", "--processes", processes)
    assert (done.returncode, done.stdout) == (1, "")
    assert said in done.stderr
    assert "Traceback" not in done.stderr
