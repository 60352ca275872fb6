"""A line with several sentences is translated sentence by sentence, and joined again."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING

from hybrid_mt.corpus.lines import one_line
from hybrid_mt.decoding.translation import joined_lists
from hybrid_mt.text.choices import split_choices
from hybrid_mt.text.sentences import split_sentences
from hybrid_mt.translation.answer import Action, Answer

if TYPE_CHECKING:
    from hybrid_mt.memory.memory import Memory

_MOST_SENTENCES_KEPT_WHOLE = 10


@dataclass(frozen=True)
class Paragraphs:
    language: str
    memory: "Memory | None"

    def answer(self, line: str, translate: Callable[[str], Answer], count: int | None) -> Answer:
        parts = self._split(line)
        return _joined(parts, list(map(translate, parts[::2])), count)

    def answers(
        self,
        lines: Iterable[str],
        translate: Callable[[Iterable[str]], Iterator[Answer]],
        count: int | None,
    ) -> Iterator[Answer]:
        waiting = deque[list[str]]()

        def sentences() -> Iterator[str]:
            for line in lines:
                waiting.append(parts := self._split(line))
                yield from parts[::2]

        found = translate(list(sentences()) if isinstance(lines, Sequence) else sentences())
        for first in found:
            parts = waiting.popleft()
            yield _joined(parts, [first, *islice(found, len(parts) // 2)], count)

    def _sentences(self, line: str) -> list[str]:
        """With the gaps between them."""
        parts = split_choices(line)
        return parts if len(parts) > 1 else split_sentences(line, self.language)

    def _split(self, line: str) -> list[str]:
        """A line stays whole if the memory matches it as well as its sentences."""
        parts = self._sentences(line)
        if self.memory is None or len(parts) == 1 or not (found := self.memory.search(line)):
            return parts
        if found[0].exact:
            return [line]
        if len(sentences := parts[::2]) > _MOST_SENTENCES_KEPT_WHOLE:
            return parts
        # A shorter match would teach a network to stop early, and a longer one to go on.
        if len(self._sentences(found[0].source)) != len(parts):
            return parts
        apart = sum(len(s) * match.similarity for s in sentences for match in self.memory.search(s))
        return [line] if found[0].similarity * sum(map(len, sentences)) > apart else parts


def _joined(parts: list[str], answers: list[Answer], count: int | None) -> Answer:
    if len(answers) == 1:
        return answers[0]
    gaps = [one_line(gap) or " " for gap in parts[1::2]]
    actions = {answer.action for answer in answers}
    mixed: Action = "fallback" if "fallback" in actions else "adapted"
    matches = chain.from_iterable(answer.matches for answer in answers)
    return replace(
        max(answers, key=lambda answer: answer.explained().similarity),
        source="".join(parts),
        translations=joined_lists([answer.translations for answer in answers], gaps, count or 1),
        action=actions.pop() if len(actions) == 1 else mixed,
        matches=tuple(sorted(matches, key=lambda match: -match.similarity)),
    )
