"""Replays one run of waves (src/build/waves.h) as TBB would schedule it.

A core takes the newest task of its own. Once it has none, it steals the oldest of a core chosen at random.
"""

import heapq
import random
from collections import deque
from dataclasses import dataclass, field

Task = tuple[int, int, int]  # the wave, the node, and the place in its step's times


@dataclass
class WaveRun:
    neighbours: list[list[int]]
    # For each wave and node: the time of the step's beginning, then those of its parts and their joining, if any.
    steps: list[dict[int, list[int]]] = field(default_factory=list)

    def total(self) -> int:
        return sum(sum(times) for wave in self.steps for times in wave.values())

    def released_by(self, task: Task, ended: dict[Task, int]) -> list[Task]:
        """The tasks that may begin after this one. `ended` counts, for each, those that it has waited for."""
        wave, node, place = task
        last = len(self.steps[wave][node]) - 1
        if place == 0 and last > 0:
            return [(wave, node, part) for part in range(1, last)]
        if place < last:
            waiting = {(wave, node, last): last - 1}
        elif wave + 1 < len(self.steps):
            waiting = {(wave + 1, other, 0): len(self.neighbours[other]) for other in self.neighbours[node]}
        else:
            return []
        for later in waiting:
            ended[later] = ended.get(later, 0) + 1
        return [later for later, needed in waiting.items() if ended[later] == needed]

    def makespan(self, cores: int, steal_ns: int) -> int:
        queues: list[deque[Task]] = [deque() for _ in range(cores)]
        queues[0].extend((0, node, 0) for node in self.steps[0])
        running: list[tuple[int, int, Task]] = []
        ended: dict[Task, int] = {}
        idle = list(range(cores))
        choose = random.Random(0).choice
        now = 0

        def begin(core: int, task: Task, start: int) -> None:
            heapq.heappush(running, (start + self.steps[task[0]][task[1]][task[2]], core, task))

        while True:
            while idle and (victims := list(filter(None, queues))):
                begin(idle.pop(), choose(victims).popleft(), now + steal_ns)
            if not running:
                return now
            now, core, task = heapq.heappop(running)
            queues[core].extend(self.released_by(task, ended))
            if queues[core]:
                begin(core, queues[core].pop(), now)
            else:
                idle.append(core)
