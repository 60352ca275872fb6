"""What the backends share that run on a phrase-based engine, ours or Moses."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from copy import copy
from typing import Any, get_args

from hybrid_mt.backends.protocol import Backend, Call
from hybrid_mt.decoding.config import EngineName, check_pop_limit
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.translation import check_n_best
from hybrid_mt.errors import InputError, argument, require_choice
from hybrid_mt.moses.engine import SENTENCES_PER_THREAD, MosesEngine
from hybrid_mt.text.segment import Segment

_SENTENCES_TOGETHER = 8  # More would leave a thread idle at the end of a short text.


class SearchingBackend(Backend):
    options = frozenset(("pop_limit", "tokenised", "engine", "decoder"))

    def _run_on(self, engine: Engine | MosesEngine) -> None:
        self._engine = engine
        if isinstance(engine, MosesEngine):
            self.prefers_lists, self.requests_per_thread = True, SENTENCES_PER_THREAD
        else:
            self.batch_size = _SENTENCES_TOGETHER

    @classmethod
    def check_remote(cls, options: Mapping[str, Any]) -> None:
        require_choice("engine", options.get("engine", "embedded"), get_args(EngineName))
        for name, shown in ("engine", "moses"), ("decoder", None):
            if name in options:
                cause = f"does not work with {argument('scheduler')}"
                raise InputError(f"{argument(name, shown)} {cause}")
        if "pop_limit" in options:
            check_pop_limit(options["pop_limit"])

    @property
    def settings(self) -> Mapping[str, int]:
        return {"pop_limit": self._engine.pop_limit}

    def check(self, call: Call) -> None:
        if call.count is not None:
            check_n_best(call.count)

    @contextmanager
    def only_for(self, sentences: Iterable[Segment]) -> Iterator[Backend]:
        if not isinstance(self._engine, MosesEngine):
            yield self
            return
        readings = [tokens for sentence in sentences for tokens in self._readings(sentence)]
        narrowed = copy(self)
        with closing(self._engine.only_for(readings)) as narrowed._engine:
            yield narrowed

    def close(self) -> None:
        self._engine.close()

    @abstractmethod
    def _readings(self, sentence: Segment) -> Iterable[str]:
        """The tokens that the engine will be given for the sentence."""
