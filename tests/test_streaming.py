import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vosflow.streaming import READ_AHEAD, in_batches, read_ahead


class Shelf:
    def __init__(self):
        self.fetched, self.reached = [], threading.Event()

    def __getitem__(self, index):
        if index == 50:
            raise OSError("unreadable")
        self.fetched.append(index)
        if index == READ_AHEAD:
            self.reached.set()
        return index


def test_a_few_items_are_fetched_while_the_first_is_in_use():
    items = read_ahead(shelf := Shelf(), range(40))
    assert next(items) == 0
    assert shelf.reached.wait(60)
    assert shelf.fetched == list(range(READ_AHEAD + 1))
    assert list(items) == list(range(1, 40))


def test_an_error_arrives_in_its_turn():
    items = read_ahead(Shelf(), [49, 50])
    assert next(items) == 49
    with pytest.raises(OSError, match="unreadable"):
        next(items)


@given(items=st.lists(st.integers()), size=st.integers(1, 5))
def test_batching_changes_no_result(items, size):
    def negate(batch):
        assert 1 <= len(batch) <= size
        return [-item for item in batch]

    assert list(in_batches(negate, items, size)) == [-item for item in items]
