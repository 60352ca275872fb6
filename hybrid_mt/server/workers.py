"""The threads that translate, shared by every client and every language pair."""

import math
import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from hybrid_mt.backends.protocol import Call
from hybrid_mt.server import limits
from hybrid_mt.server.refusal import Refusal, overload
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.answer import Answer
from hybrid_mt.translation.pipeline import Pipeline

SPARE_THREADS = 1

# In characters. A turn is short so that others need not wait, but a network is quicker in batches.
_TURN, _BATCHED_TURN = 1000, 8000
_SHORT = 1000


@dataclass(eq=False)
class _Order:
    pipeline: Pipeline
    call: Call
    segments: Sequence[Segment]
    size: int
    is_document: bool
    future: Future[list[Answer]] = field(default_factory=Future)
    taken: int = 0
    answers: dict[int, Answer] = field(default_factory=dict)


class _Share(NamedTuple):
    order: _Order
    places: range


class Workers:
    """Orders take turns, a few segments at a time, so a long one does not hold up the rest.

    Long orders may fill `threads` threads. A spare one is kept for short orders.
    """

    def __init__(self, threads: int) -> None:
        self._cores = threads
        self._changed = threading.Condition()
        self._waiting: deque[_Order] = deque()
        self._busy_with_long = 0
        self._is_closed = False
        self._threads = [
            threading.Thread(target=self._work, name="translator", daemon=True)
            for _ in range(threads + SPARE_THREADS)
        ]
        for thread in self._threads:
            thread.start()

    def submit(
        self, pipeline: Pipeline, call: Call, segments: Sequence[Segment], is_document: bool
    ) -> Future[list[Answer]]:
        """Cancelling the future drops the rest. Documents are limited by their own queues."""
        order = _Order(pipeline, call, segments, sum(map(_size, segments)), is_document)
        if not segments:
            order.future.set_result([])
            return order.future
        with self._changed:
            if self._is_closed:
                raise _stopping()
            waiting = sum(own.size for own in self._waiting if not own.is_document)
            if waiting + order.size > limits.MOST_WAITING_CHARACTERS and not is_document:
                raise overload("too much text is waiting")
            self._waiting.append(order)
            self._changed.notify()
        return order.future

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            while self._waiting:
                _fail(self._waiting.pop(), _stopping())
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        while shares := self._next_turn():
            is_long = shares[0].order.size > _SHORT
            self._translate(shares)
            del shares  # Or else a document would stay in memory until the next request.
            with self._changed:
                self._busy_with_long -= is_long

    def _next_turn(self) -> list[_Share]:
        with self._changed:
            while not (order := self._next_order()):
                if self._is_closed:
                    return []
                self._changed.wait()
            orders = [order, *self._companions(order)]
            shares = [self._share_of(own) for own in orders]
            self._busy_with_long += order.size > _SHORT
            if self._waiting:
                self._changed.notify()
            return shares

    def _next_order(self) -> _Order | None:
        for order in [own for own in self._waiting if own.future.done()]:
            self._waiting.remove(order)
        has_room = self._busy_with_long < self._cores
        return next((own for own in self._waiting if has_room or own.size <= _SHORT), None)

    def _companions(self, order: _Order) -> list[_Order]:
        """Other clients' short orders that can go into the same batch."""
        if order.size > _SHORT or not order.pipeline.description.needs_batches:
            return []
        alike = [
            own
            for own in self._waiting
            if own is not order
            and own.size <= _SHORT
            and own.pipeline is order.pipeline
            and own.call == order.call
        ]
        return alike[: _BATCHED_TURN // _SHORT * 4]

    def _share_of(self, order: _Order) -> _Share:
        description, start = order.pipeline.description, order.taken
        most = min(description.batch_size, math.ceil(len(order.segments) / self._cores))
        room = _BATCHED_TURN if description.needs_batches else _TURN
        while order.taken < min(start + most, len(order.segments)) and room > 0:
            room -= _size(order.segments[order.taken])
            order.taken += 1
        self._waiting.remove(order)
        if order.taken < len(order.segments):
            self._waiting.append(order)
        return _Share(order, range(start, order.taken))

    def _translate(self, shares: list[_Share]) -> None:
        first = shares[0].order
        segments = [order.segments[at] for order, places in shares for at in places]
        try:
            answers = iter(first.pipeline.together(first.call, segments))
        except BaseException as error:  # A panic in a Rust library is no Exception.
            if len(shares) == 1:
                _fail(first, error if isinstance(error, Exception) else RuntimeError(error))
                return
            for share in shares:  # One client's text must not fail another's.
                self._translate([share])
            return
        for order, places in shares:
            with self._changed:
                order.answers.update(zip(places, answers, strict=False))
                is_done = len(order.answers) == len(order.segments)
            if is_done:
                with suppress(InvalidStateError):
                    order.future.set_result([own for _, own in sorted(order.answers.items())])


def _size(segment: Segment) -> int:
    return len(segment.prose) + len(segment.parts)


def _fail(order: _Order, error: Exception) -> None:
    with suppress(InvalidStateError):  # It was cancelled, or another part failed first.
        order.future.set_exception(error)


def _stopping() -> Refusal:
    return Refusal(503, "the server is stopping")
