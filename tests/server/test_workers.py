"""The order in which work is done, with a pipeline that waits until it is let go."""

import threading
from queue import Queue
from types import SimpleNamespace

import pytest

from hybrid_mt.backends.protocol import Call
from hybrid_mt.server import limits
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.workers import Workers
from hybrid_mt.text.segment import Segment


class Held:
    """Shouts each text. One that starts with "wait" holds its thread."""

    def __init__(self):
        self.description = SimpleNamespace(batch_size=8, needs_batches=True)
        self.go, self.batches = threading.Event(), Queue()
        self.workers = Workers(1)

    def together(self, call, segments):
        texts = [own.text for own in segments]
        self.batches.put(texts)
        if texts[0].startswith("wait"):
            self.go.wait(60)
        if "bad" in texts:
            raise ValueError("bad")
        return [text.upper() for text in texts]

    def submit(self, *texts, is_document=False):
        return self.workers.submit(self, Call(), [Segment((own,)) for own in texts], is_document)

    def hold(self, *texts, **options):
        future = self.submit(*texts, **options)
        self.batches.get(timeout=60)
        return future


@pytest.fixture
def held():
    yield (pipeline := Held())
    pipeline.go.set()
    pipeline.workers.close()


def test_a_sentence_passes_a_document_that_fills_every_core(held):
    texts = [f"wait {number}" for number in range(500)]
    document = held.hold(*texts, is_document=True)
    assert held.submit("short").result(60) == ["SHORT"] and not document.done()
    held.go.set()
    assert document.result(60) == [text.upper() for text in texts]


def test_long_orders_take_turns(held):
    first = held.hold(*["wait" * 10] * 80)
    second = held.submit(*["other" * 10] * 80)
    held.go.set()
    first.result(60), second.result(60)
    assert "".join(held.batches.get()[0][0] for _ in range(19)) == "wo" * 9 + "o"


def test_clients_share_a_batch_but_not_a_failure(held):
    held.hold("wait"), held.hold("wait")
    good, bad = held.submit("good"), held.submit("bad")
    held.go.set()
    assert good.result(60) == ["GOOD"] and isinstance(bad.exception(60), ValueError)
    assert held.batches.get() == ["good", "bad"]


def test_a_cancelled_order_is_dropped(held):
    held.hold(*["wait" * 10] * 80).cancel()
    held.go.set()
    held.submit("last" * 300).result(60)
    assert held.batches.qsize() == 1


def test_too_much_waiting_text_is_refused_but_for_a_document(held):
    held.hold("wait" * 300)
    held.submit("a" * (limits.MOST_WAITING_CHARACTERS - 1))
    with pytest.raises(Refusal) as caught:
        held.submit("more")
    assert caught.value.status == 429
    assert held.submit("more", is_document=True).result(60) == ["MORE"]
