"""Making any kind of system use one sentence's terms."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from hybrid_mt.backends.guarantees import keeps_codes
from hybrid_mt.backends.protocol import Backend, Call, Request, Result
from hybrid_mt.glossary.finding import Use
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.glossary.obeying import Demands
from hybrid_mt.glossary.words import HYPHENS, readable
from hybrid_mt.glossary.writing import code_for, suits_search, with_first_capital, with_parts
from hybrid_mt.text.segment import Part, Segment

_ATTEMPTS = 3
_SPARE_CANDIDATES = 20


@dataclass(frozen=True)
class TermKeeper:
    """One sentence's terms. Those that the backend cannot inflect are given to it as codes."""

    glossary: Glossary
    sentence: Segment
    demands: Demands
    _faults: dict[Segment, Demands] = field(default_factory=dict, compare=False)

    def request(self, request: Request, as_codes: Collection[Use] = ()) -> Request:
        text, language = readable(self.sentence), self.glossary.languages[1]
        parts: list[tuple[int, int, Part]] = []
        uses, shift = [], 0
        for use in self.demands.uses:
            if use in as_codes or not suits_search(use):
                parts.append((use.start, use.end, code := code_for(use, language)))
                shift += len(readable(Segment((code,)))) - len(use.text)
                continue
            uses.append(use._replace(start=use.start + shift, end=use.end + shift))
            # A word such as "user-defined" is one token, which the term must not be hidden in.
            edges = (at for at in (use.start - 1, use.end) if 0 < at < len(text) - 1)
            parts += ((at, at + 1, " ") for at in edges if _joins_words(text, at))
        sentence = with_parts(self.sentence, parts) if parts else self.sentence
        return request._replace(sentence=sentence, demands=self.demands._replace(uses=tuple(uses)))

    def obeyed(
        self, backend: Backend, request: Request, result: Result, call: Call
    ) -> tuple[Request, Result]:
        """Asks again while the best candidate breaks the glossary. The least faulty come first."""
        keeper, as_codes = self, list[Use]()
        for attempt in range(_ATTEMPTS + 1):
            kept = [own for own in result.candidates if keeps_codes(request.sentence, own.segment)]
            faults = [self.faults(own.segment) for own in kept]
            if faults:
                fewest = min(faults, key=_count)
                kept = [
                    c for c, own in zip(kept, faults, strict=True) if _count(own) == _count(fewest)
                ]
            if not faults or not fewest or attempt == _ATTEMPTS:
                break
            as_codes += fewest.uses
            forbidden = tuple(dict.fromkeys(keeper.demands.forbidden + fewest.forbidden))
            keeper = replace(keeper, demands=self.demands._replace(forbidden=forbidden))
            if (again := keeper.request(request, as_codes)) == request and attempt:
                break
            count = max(call.count or 0, _SPARE_CANDIDATES) if fewest.forbidden else call.count
            request, (result,) = again, backend.translate([again], replace(call, count=count))
        if not kept and len(as_codes) < len(self.demands.uses):
            request = keeper.request(request, self.demands.uses)  # It will be translated in pieces.
        return request, replace(result, candidates=kept)

    def faults(self, translation: Segment) -> Demands:
        if translation not in self._faults:
            self._faults[translation] = self.glossary.faults(self.demands, translation)
        return self._faults[translation]

    def capitalised(self, translation: Segment) -> Segment:
        return with_first_capital(translation, self.sentence, self.glossary.languages[1])


def _count(faults: Sequence[Sequence[object]]) -> int:
    return sum(map(len, faults))


def _joins_words(text: str, at: int) -> bool:
    return text[at] in HYPHENS and text[at - 1].isalpha() and text[at + 1].isalpha()
