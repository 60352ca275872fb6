"""Which engine takes a text whose language the client may not have named."""

from collections.abc import Sequence
from typing import NamedTuple

from hybrid_mt.corpus.languages import language_name
from hybrid_mt.server.engine import Engine
from hybrid_mt.server.engines import Engines
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.text.identifying import Identified, usual_code


class Choice(NamedTuple):
    engine: Engine | None  # None if the text is in the target language already.
    source: Identified


def choices(
    engines: Engines, texts: Sequence[str], source: str | None, target: str
) -> list[Choice]:
    if source is not None:
        engine = engines.require(source, target)
        return [Choice(engine, Identified(engine.languages[0], 1.0))] * len(texts)
    found = [engines.detect(text, target) for text in texts]
    if len(texts) > 1 and not all(own.share for own in found):
        # A text that is too short to tell is most likely in the language of the others.
        usual = engines.detect("\n".join(texts), target)
        if usual.share and engines.find(usual.language, target):
            found = [own if own.share else usual._replace(share=0.0) for own in found]
    return [Choice(_engine(engines, own.language, target), own) for own in found]


def _engine(engines: Engines, language: str, target: str) -> Engine | None:
    try:
        return engines.require(language, target)
    except Refusal as refusal:
        if usual_code(language) == usual_code(target):
            return None
        raise Refusal(400, f"the text is in {language_name(language)}, and {refusal}") from None
