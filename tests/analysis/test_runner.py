"""How runs are shared among workers."""

import threading
from dataclasses import dataclass

from sattcp.campaign import runner
from sattcp.errors import SattcpError


@dataclass(frozen=True)
class Task:
    number: int
    group: int = 0

    def can_follow(self, other):
        return self.group == other.group


def test_batch_ends_with_its_group_or_a_failure_and_the_rest_goes_on():
    tasks = [Task(number, number // 4) for number in range(6)]
    batches = []

    def perform(batch):
        batches.append([task.number for task in batch])
        for task in batch:
            if task.number == 1:
                raise SattcpError("broken")
            yield

    assert runner.run_all(tasks, perform, 1, "") == [(tasks[1], "broken")]
    assert batches == [[0, 1, 2, 3], [2, 3], [4, 5]]


def test_idle_worker_takes_over_from_one_that_is_held_up():
    done = []
    others_are_done = threading.Event()

    def perform(batch):
        for task in batch:
            if task.number == 0:
                assert others_are_done.wait(60)
            done.append(task.number)
            if len(done) == 19:
                others_are_done.set()
            yield

    assert runner.run_all([Task(number) for number in range(20)], perform, 2, "") == []
    assert (sorted(done), done[-1]) == (list(range(20)), 0)
