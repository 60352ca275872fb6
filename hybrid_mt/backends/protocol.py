"""What the pipeline asks of a kind of system."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from hybrid_mt.decoding.drafts.draft import Draft
from hybrid_mt.decoding.translation import Features
from hybrid_mt.errors import InputError, argument
from hybrid_mt.memory.match import Match
from hybrid_mt.text.segment import Segment
from hybrid_mt.text.typography import Typography

if TYPE_CHECKING:
    from hybrid_mt.glossary.glossary import Glossary
    from hybrid_mt.glossary.obeying import Demands
    from hybrid_mt.memory.memory import Memory

Action = Literal["exact", "replaced", "adapted", "generic", "fallback"]


@dataclass(frozen=True)
class Call:
    """What may differ between two calls to one loaded system."""

    count: int | None = None  # Of an n-best list. With none, the one translation needs no scores.
    memory: "Memory | None" = None
    matches: int | None = None
    exact_matches: bool = True
    strategy: str | None = None
    confidence: bool = True  # Whether anybody will read it.
    glossary: "Glossary | None" = None


class Lookup(NamedTuple):
    """How a backend wants the memory to be searched."""

    matches: int
    measure: Literal["bleu", "edits"] = "bleu"


class Request(NamedTuple):
    sentence: Segment  # With no break, wrap or accelerator.
    matches: tuple[Match, ...] = ()
    # A backend may ignore these. The pipeline then asks again, with the missed terms as codes.
    demands: "Demands | None" = None
    drafts: tuple[Draft, ...] = ()  # Best first.


@dataclass(frozen=True)
class Candidate:
    segment: Segment  # It should hold the sentence's own codes. The pipeline checks that.
    score: float = 0.0
    features: Features = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    quotes: Mapping[int | None, str] = field(default_factory=dict)  # The mark chosen for a pair.
    keeps_polarity: bool = False  # The search made sure of that, so it needs no check.
    confidence: float = 1.0  # From 0 to 1. The pipeline lowers it for any warnings.
    signals: tuple[Mapping[str, float], ...] = ()  # What that came from, for each sentence.


@dataclass(frozen=True)
class Result:
    candidates: list[Candidate]  # Best first. Any beyond the call's count are spares.
    action: Action = "generic"
    matches: tuple[Match, ...] = ()
    rate: float | None = None  # Of a network's adaptation, as is the next.
    epochs: int | None = None
    draft: str | None = None  # The best that the search was given.


class Backend(ABC):
    """A loaded system. Threads may share one."""

    title: ClassVar[str]  # Such as "a neural system".
    options: ClassVar[frozenset[str]] = frozenset()  # Its own, for loading or for a call.

    languages: tuple[str, str] | None = None  # With none, lines pass to and from it untouched.
    is_tokenised = False  # Its input is.
    keeps_case = True
    typography: Typography | None = None  # Its own text's. With none, the target language's usual.
    keeps_polarity = False  # If not, the pipeline prefers the candidates that do.
    batch_size = 1  # How many segments of a list it likes to get at once.
    prefers_lists = False  # It is quicker if it knows all of its input beforehand.
    # It is slow on single sentences, and answers each alike in any batch. So it gets batches even
    # from a pipe or with a memory, but for the first, which is answered at once.
    needs_batches = False
    takes_drafts = False  # Those that a caller gives.
    requests_per_thread = 1

    @abstractmethod
    def __init__(self, system: Path, threads: int, **options: Any) -> None:
        """It gets only the options that the user gave."""

    @classmethod
    @abstractmethod
    def files(cls, system: Path) -> list[Path]:
        """All that it reads."""

    @classmethod  # noqa: B027
    def check_remote(cls, options: Mapping[str, Any]) -> None:
        """Refuses bad options on the client, so that the error does not blame a worker."""

    @abstractmethod
    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]: ...

    @property
    def settings(self) -> Mapping[str, int]:
        """The values that its options came to."""
        return {}

    def check(self, call: Call) -> None:  # noqa: B027
        """Refuses a call that it cannot answer."""

    def lookup(self, call: Call) -> Lookup:
        raise InputError(f"{argument('memory')} is not for {self.title}")

    def drafts_for(self, sentences: Sequence[Segment]) -> list[tuple[Draft, ...]]:
        """Its own. The pipeline asks once, though it may have a sentence translated again."""
        return [()] * len(sentences)

    def fits(self, sentence: Segment) -> bool:
        """The pipeline cuts up a sentence that is too long."""
        return True

    def only_for(self, sentences: Iterable[Segment]) -> AbstractContextManager["Backend"]:
        """A backend that need translate nothing but these sentences and their parts."""
        return nullcontext(self)

    def close(self) -> None:  # noqa: B027
        pass
