"""Work that is given to other processes comes back in order, and so does its failure."""

import math
import subprocess

import pytest

from service.basics.processes import parallel_map, run_command, run_in_background


def test_results_come_in_the_order_of_their_jobs():
    jobs = [20_000, 1, 5_000, 2, 3, 10_000, 4]
    assert list(parallel_map(math.factorial, jobs)) == list(map(math.factorial, jobs))


def test_a_jobs_error_is_raised_in_its_place():
    results = parallel_map(math.factorial, [3, 4, -1, 5])
    assert [next(results), next(results)] == [6, 24]
    with pytest.raises(ValueError, match="negative"):
        next(results)


@pytest.mark.parametrize("is_long", [False, True])
def test_a_background_job_gives_its_result_when_asked(is_long):
    with run_in_background(math.factorial, 5, is_long=is_long) as wait:
        assert wait() == 120


def test_a_command_gives_its_status_and_words_or_is_stopped_at_its_time_limit():
    refused = run_command("no-such-command")
    assert refused.returncode == 2 and "no-such-command" in refused.stderr
    with pytest.raises(subprocess.TimeoutExpired):
        run_command("edge", timeout_s=0)
