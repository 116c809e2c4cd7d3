"""How long work reports its progress."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: int = 0, total: int | None = None) -> None: ...


def silent(task: str, done: int = 0, total: int | None = None) -> None:
    """Report nothing."""
