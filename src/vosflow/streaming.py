"""Feeding a model from a video without holding the video, and without making the model wait."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

READ_AHEAD = 8


class Series(Sequence[Item], Generic[Item]):
    """A value per frame, fetched when asked for, so that memory does not grow with the video."""

    def __init__(self, length: int, fetch: Callable[[int], Item]) -> None:
        self._indices, self._fetch = range(length), fetch

    @classmethod
    def of(cls, items: Sequence[Item], indices: range) -> "Series[Item]":
        return cls(len(indices), lambda place: items[indices[place]])

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, index: int) -> Item:  # type: ignore[override]
        return self._fetch(self._indices[index])


def read_ahead(items: Sequence[Item], indices: Iterable[int]) -> Iterator[Item]:
    """Yield these items, while a thread fetches the next few. Decoders release the GIL."""
    with ThreadPoolExecutor(1) as reader:
        queue: deque[Future[Item]] = deque()
        for index in indices:
            queue.append(reader.submit(items.__getitem__, index))
            if len(queue) > READ_AHEAD:
                yield queue.popleft().result()
        while queue:
            yield queue.popleft().result()


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def in_batches(
    model: Callable[[list[Item]], Iterable[Result]], items: Iterable[Item], size: int
) -> Iterator[Result]:
    """Yield a result for each item, from a model that takes several at once."""
    return (result for batch in batched(items, size) for result in model(batch))
