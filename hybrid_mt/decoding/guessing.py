"""Guessing at the words that a phrase table lacks."""

from collections.abc import Sequence
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.corpus.languages import base_language
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.morphology.guessing import Guesser


def guesser_for(source: TextProcessor, table: _native.PhraseTable) -> Guesser | None:
    """None for a system that stores no counts of its words."""

    def translation(token: str) -> str:
        return next((text for text, _ in _native.usual_translations(table, token, 1)), "")

    language = base_language(source.language)
    return Guesser(source.lexicon, language, translation) if source.lexicon.text else None


def with_guesses(sentences: Sequence[str], source_text: Path, table: Path) -> list[str]:
    """A dev set's tokens, as they would be searched. Guesses make translations longer."""
    guesser = guesser_for(TextProcessor.load(source_text), _native.PhraseTable(table))
    return list(map(guesser.applied, sentences) if guesser else sentences)
