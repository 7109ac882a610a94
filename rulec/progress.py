"""Progress bars, on standard error and only where that is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    if not _is_watched():
        return items
    from rich import progress
    from rich.console import Console
    from rich.markup import escape

    return progress.track(items, escape(description), total, console=Console(stderr=True), transient=True)


def working(description: str) -> AbstractContextManager[object]:
    """A spinner, for work that has no steps to count."""
    if not _is_watched():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(description)


@contextmanager
def bar(description: str, wanted: bool) -> Iterator[Callable[[float | None], None]]:
    """Gives a function to tell the share that is done, or None if that is unknown."""
    if not (wanted and _is_watched()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as shown:
        task = shown.add_task(description, total=None)
        yield lambda share: shown.update(task, total=None if share is None else 1, completed=share)


def _is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())
