"""Programs that fork while their threads work. Run one as: scenarios.py NAME ARGUMENT..."""

import fcntl
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import contextmanager, suppress
from itertools import count, repeat
from pathlib import Path

from hybrid_mt import Memory, Translator
from hybrid_mt.runtime.forking import no_fork
from hybrid_mt.runtime.streaming import ordered_map
from hybrid_mt.text import TextProcessor, TextSettings

FORKS = 4
CHILD_SECONDS = 20
LINE = "Die rote Katze hat die Uhr gekauft. Die Frau hat die Tür gesehen."


@contextmanager
def repeating(*jobs):
    """Runs each job over and over in a thread of its own."""
    stop, failures = threading.Event(), []

    def repeat_job(job):
        try:
            while not stop.is_set():
                job()
        except BaseException as error:
            failures.append(error)

    threads = [threading.Thread(target=repeat_job, args=[job], daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    yield
    stop.set()
    for thread in threads:
        thread.join()
    assert not failures, failures


def in_child(job):
    def limited():
        signal.alarm(CHILD_SECONDS)  # Ends a child that hangs.
        job()

    child = multiprocessing.get_context("fork").Process(target=limited)
    child.start()
    child.join()
    assert child.exitcode == 0, f"the child hung or failed: {child.exitcode}"


def open_files():
    found = []
    for link in Path("/proc/self/fd").glob("*"):
        with suppress(OSError):
            found.append(link.readlink().name)
    return found


def holding_a_lock():
    lock = threading.Lock()

    def work():
        with no_fork, lock:
            time.sleep(0.05)
            with no_fork:  # A fork is waiting by now, and must not keep this thread out.
                logging.getLogger("takes the lock of logging")

    with repeating(work, work):
        for _ in range(FORKS):
            in_child(work)
    with no_fork:
        in_child(work)


def translating_with_a_memory(system, folder):
    logging.basicConfig(level=logging.INFO)
    memory = Memory.create(Path(folder, "memory"), "de", "en")
    memory.add("Die rote Katze hat die Tasse gekauft.", "The red cat has bought the cup.")
    translator, numbers = Translator(system, memory=memory, threads=2), count()

    def child():
        assert not [name for name in open_files() if "sqlite" in name or "lock" in name]
        assert translator.translate(LINE) and all(translator.translate_lines([LINE] * 2))
        memory.add(source := f"Kind {os.getpid()}", "child")
        assert memory.search(source)[0].exact
        translator.close()
        memory.close()

    with repeating(
        lambda: translator.translate(LINE),
        lambda: memory.search(LINE),
        lambda: memory.add(f"Eltern {next(numbers)}", "parents"),
    ):
        for _ in range(FORKS):
            in_child(child)
    assert [target for _, target in memory].count("child") == FORKS


def iterating_over_a_memory(folder):
    pairs = [(f"Haus {number}", f"house {number}") for number in range(2500)]
    Path(folder, "pairs.tsv").write_text("".join(f"{de}\t{en}\n" for de, en in pairs))
    memory = Memory.create(Path(folder, "memory"), "de", "en", Path(folder, "pairs.tsv"))
    reading = iter(memory)
    next(reading)
    memory.remove("Haus 2400")

    def finish():
        assert not [name for name in open_files() if "sqlite" in name]
        assert list(reading) == pairs[1:]

    in_child(finish)
    finish()


def reloading_the_index(folder):
    """Holds the lock over the fork, as tantivy's thread does now and then."""
    memory = Memory.create(Path(folder, "memory"), "de", "en")
    with Path(folder, "memory/index/.tantivy-meta.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        threading.Timer(0.5, lock.close).start()
        in_child(lambda: memory.add("Kind", "child"))
    assert memory.search("Kind")


def tokenising_with_perl():
    perl = TextProcessor.create("en", TextSettings("mosestokenizer", lowercase=True))

    def tokenise(word):
        assert perl.tokenise(f"{word}!") == f"{word} !"

    tokenise("first")
    with repeating(lambda: tokenise("parent")):
        for _ in range(FORKS):
            in_child(lambda: (tokenise("child"), perl.close()))


def translating_with_moses(system, decoder):
    translator = Translator(system, engine="moses", decoder=decoder, threads=1)
    expected = translator.translate(LINE)

    def translate():
        assert translator.translate(LINE) == expected

    with repeating(translate):
        if not (child := os.fork()):
            signal.alarm(CHILD_SECONDS)
            translate()
            translator.close()
            sys.exit()  # Unlike multiprocessing's exit, this runs the finalizers.
        assert os.waitpid(child, 0)[1] == 0
    assert translator.n_best(LINE, 3)  # Starts another Moses, from the same files.
    translator.close()


def translating_with_a_pretrained_model(folder):
    from hybrid_mt.pretrained.model import Model

    model = Model(folder, 2)
    expected = model.translate([LINE])

    def translate():
        assert model.translate([LINE]) == expected

    with repeating(translate, translate):
        for _ in range(FORKS):
            in_child(lambda: (translate(), model.close()))


def continuing_a_stream():
    stream = ordered_map(str, repeat(1), 2)
    next(stream)

    def child():
        with suppress(RuntimeError):
            list(stream)
            sys.exit("the stream ended")

    in_child(child)
    assert next(stream) == "1"
    stream.close()


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
