"""Forking while other threads work.

A forked child has only the thread that forked. A lock that another thread held stays locked there
for ever, whether it is Python's, C++'s or a library's. So work that takes locks runs under
`no_fork`, and a fork waits until no thread is inside.
"""

# These two take locks of their own before a fork, which the work in flight may need. Hooks run
# in the reverse order of their registration, so importing them first lets our wait come first.
import concurrent.futures.thread  # noqa: F401
import logging  # noqa: F401
import os
import threading
from collections.abc import Callable
from contextlib import ContextDecorator
from types import MethodType
from typing import Any
from weakref import WeakKeyDictionary

Method = Callable[[], None]


class _Gate(ContextDecorator):
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._depths: dict[int, int] = {}  # By thread, for those inside.
        self._forking: set[int] = set()

    def __enter__(self) -> None:
        thread = threading.get_ident()
        with self._changed:
            # New work waits for the fork, or busy threads could put it off for ever.
            while self._forking and thread not in self._depths and thread not in self._forking:
                self._changed.wait()
            self._depths[thread] = self._depths.get(thread, 0) + 1

    def __exit__(self, *_: object) -> None:
        thread = threading.get_ident()
        with self._changed:
            self._depths[thread] -= 1
            if not self._depths[thread]:
                del self._depths[thread]
                if self._forking:
                    self._changed.notify_all()

    def _shut(self) -> None:
        self._changed.acquire()  # Held over the fork.
        self._forking.add(threading.get_ident())
        self._changed.wait_for(lambda: self._depths.keys() <= self._forking)
        if not self._depths:  # A thread that forks from inside is still using its resources.
            _call(_before_fork)

    def _open_in_parent(self) -> None:
        self._forking.discard(threading.get_ident())
        self._changed.notify_all()
        self._changed.release()

    def _open_in_child(self) -> None:
        thread = threading.get_ident()
        self._changed, self._forking = threading.Condition(), set()
        self._depths = {thread: self._depths[thread]} if thread in self._depths else {}
        _call(_in_child)


# A context manager and a decorator. It may nest, and any number of threads may be inside at once.
# Enter it before taking a lock. Inside, never yield, wait for input, or wait for another thread
# that has yet to enter: a fork that arrives meanwhile would wait for ever.
no_fork = _Gate()

# By object. A WeakMethod would print an error at exit, if its class went before its object.
_Hooks = WeakKeyDictionary[object, Callable[[Any], None]]
_before_fork, _in_child = _Hooks(), _Hooks()


def before_fork(method: Method) -> None:
    """Calls the method before each fork while its object lives, with no thread in `no_fork`."""
    _add(_before_fork, method)


def after_fork_in_child(method: Method) -> None:
    """Calls the method in each forked child, while its object lives."""
    _add(_in_child, method)


def _add(hooks: _Hooks, method: Method) -> None:
    """An object has one method of each kind."""
    assert isinstance(method, MethodType)
    hooks[method.__self__] = method.__func__


def _call(hooks: _Hooks) -> None:
    for reference in hooks.keyrefs():
        if (owner := reference()) is not None:
            hooks[owner](owner)


os.register_at_fork(
    before=no_fork._shut,
    after_in_parent=no_fork._open_in_parent,
    after_in_child=no_fork._open_in_child,
)
