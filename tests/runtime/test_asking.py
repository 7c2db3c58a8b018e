"""The command that answers the odds page: on a busy server, after it has ended, and when it is too slow."""

import os
import resource
from pathlib import Path

import pytest

from service.basics.errors import BadInput
from service.games.game import Refusal
from service.runtime import asking
from tests.support.house_games import FILES

QUESTION = {"want": "figures", "text": next(iter(FILES.values())).read_text(), "cap": None, "currency": ""}


@pytest.fixture
def answerer():
    answerer = asking.Answerer("edge", "--answer")
    yield answerer
    answerer.close()


@pytest.fixture
def many_open_files():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
    descriptors = [os.open(os.devnull, os.O_RDONLY) for _ in range(1100)]
    yield
    for descriptor in descriptors:
        os.close(descriptor)
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_a_server_with_over_1024_open_files_gets_its_answers(many_open_files, answerer):
    assert answerer.ask(QUESTION)["sections"]
    with pytest.raises(BadInput, match="The game file"):
        answerer.ask(QUESTION | {"text": "name: ["})


def test_a_command_runs_at_low_priority_and_is_started_again_once_it_has_ended(answerer):
    first = answerer.ask(QUESTION)
    process, _ = answerer._child
    assert os.getpriority(os.PRIO_PROCESS, process.pid) == min(os.nice(0) + 10, 19)
    process.kill()
    assert answerer.ask(QUESTION) == first
    assert not Path(f"/proc/{process.pid}").exists()


def test_a_slow_answer_is_blamed_on_time_and_never_given_to_the_next_question(answerer, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(asking, "_LONGEST_S", 0)
        with pytest.raises(Refusal, match="took more than 0 seconds"):
            answerer.ask(QUESTION | {"text": "name: ["})
    assert answerer.ask(QUESTION)["sections"]
