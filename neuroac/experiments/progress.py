"""What a cohort has done so far, and a bar that shows it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
import xarray as xr
from rich.console import Console
from rich.progress import BarColumn, Progress, TimeElapsedColumn, TimeRemainingColumn, track

from neuroac.experiments.results import COLUMNS

Item = TypeVar("Item")


class Tally:
    """Each thread writes only the rows of its own rats."""

    def __init__(self, rats: int, trials: int) -> None:
        self.trials = trials
        self.trials_done = np.zeros(rats, int)
        self.recordings: dict[int, list[xr.Dataset]] = {}
        self.columns = {name: np.zeros((rats, trials)) for name in COLUMNS}

    def keep(self, row: int, outcome: Mapping[str, np.ndarray]) -> None:
        for name, values in outcome.items():
            self.columns[name][row] = values
        self.trials_done[row] = self.trials

    def rats_done(self) -> float:
        return float(self.trials_done.sum() / self.trials)


@contextmanager
def progress_bar(total: int, rats_done: Callable[[], float], show: bool | None) -> Iterator[None]:
    class Bar(Progress):
        def get_renderables(self) -> Iterable[Any]:
            for task in self.task_ids:
                if done := rats_done():
                    self.update(task, completed=done, total=total, description="Swimming")
            return super().get_renderables()

    console = Console(stderr=True)
    if not shown(console, show):
        yield
        return
    count = f"{{task.completed:,.0f}} of {total:,} rats"
    columns = ("{task.description}", BarColumn(), count, TimeElapsedColumn(), TimeRemainingColumn())
    with Bar(*columns, console=console, refresh_per_second=5, redirect_stdout=False) as bar:
        bar.add_task("Preparing (the first run compiles)", total=None)
        yield


def counted(items: Iterable[Item], total: int, doing: str, show: bool | None) -> Iterable[Item]:
    console = Console(stderr=True)
    return track(items, doing, total, console=console) if shown(console, show) else items


def shown(console: Console, show: bool | None) -> bool:
    return console.is_terminal or console.is_jupyter if show is None else show
