"""The server's engines, and which of them a request means."""

from collections.abc import Iterator, Sequence

from hybrid_mt.corpus.languages import base_language, closeness, suitability
from hybrid_mt.server.engine import Engine
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.text.identifying import Identified, identified, usual_code

_ENOUGH_TO_REFUSE = 60  # In letters. On less, CLD2's confidence in a third language means little.
_ENOUGH_TO_TELL = 2000  # In characters.
_LONGEST_CODE = 35


class Engines:
    def __init__(self, engines: Sequence[Engine]) -> None:
        self._engines = engines

    def __iter__(self) -> Iterator[Engine]:
        return iter(self._engines)

    def find(self, source: str, target: str) -> Engine | None:
        """The closest pair. Case is ignored, and `EN-US` finds `en`."""
        if max(len(source), len(target)) > _LONGEST_CODE:
            return None
        fits = {
            engine: _fit(source, engine.languages[0]) * _fit(target, engine.languages[1])
            for engine in self._engines
        }
        best = max(fits, key=fits.__getitem__)
        return best if fits[best] else None

    def require(self, source: str, target: str) -> Engine:
        if engine := self.find(source, target):
            return engine
        raise self._lacking(f"from {source[:_LONGEST_CODE]!r} into {target[:_LONGEST_CODE]!r}")

    def detect(self, text: str, target: str | None = None) -> Identified:
        """The text's language. In doubt it is a source that is served, with a share of 0.

        It may be the target, or a language that no engine takes.
        """
        sources = [
            engine.languages[0]
            for engine in self._engines
            if target is None or self.find(engine.languages[0], target)
        ]
        if not sources:
            raise self._lacking(f"into {str(target)[:_LONGEST_CODE]!r}")
        served = {usual_code(own): own for own in reversed(sources)}
        text = text[:_ENOUGH_TO_TELL]
        if sure := identified(text):
            if sure.language in served:
                return sure._replace(language=served[sure.language])
            is_target = target is None or sure.language == usual_code(target)
            if is_target or sum(map(str.isalpha, text)) >= _ENOUGH_TO_REFUSE:
                return sure
        guessed = identified(text, guess=True)
        return Identified(served.get(guessed.language if guessed else "", sources[0]), 0.0)

    def _lacking(self, wanted: str) -> Refusal:
        pairs = ", ".join(" into ".join(engine.languages) for engine in self._engines)
        return Refusal(400, f"this server does not translate {wanted}; it translates {pairs}")


def _fit(asked: str, own: str) -> int:
    """A plain `zh` takes either script, but one that is named must be the system's."""
    if not asked.strip():
        return 0
    if usual_code(asked) == usual_code(own) and not closeness(asked, own):
        return int(base_language(asked) != base_language(own))
    return suitability(own, asked)
