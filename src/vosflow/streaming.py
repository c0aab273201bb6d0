"""Feeding a model from a video without holding the video, and without making the model wait."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

READ_AHEAD = 8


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
