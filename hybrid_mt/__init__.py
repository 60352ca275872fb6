"""Domain-adapted phrase-based translation with a neural joint model."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hybrid_mt.cleaning.run import Cleaning, clean_corpus
    from hybrid_mt.corpus.converting import convert_corpus
    from hybrid_mt.decoding.translation import Translation
    from hybrid_mt.errors import InputError
    from hybrid_mt.evaluation import Score, evaluate
    from hybrid_mt.glossary.glossary import Glossary
    from hybrid_mt.glossary.term import Term
    from hybrid_mt.memory.match import Match
    from hybrid_mt.memory.memory import Memory
    from hybrid_mt.selection.result import Selection
    from hybrid_mt.selection.run import select_data
    from hybrid_mt.server.running import Server
    from hybrid_mt.studies.run import study
    from hybrid_mt.training.run import train
    from hybrid_mt.training.summary import TrainingSummary
    from hybrid_mt.training.tuning import tune
    from hybrid_mt.translation.answer import Explanation
    from hybrid_mt.translation.translator import Translator

__version__ = "0.1.0"
__all__ = [
    "Cleaning",
    "Explanation",
    "Glossary",
    "InputError",
    "Match",
    "Memory",
    "Score",
    "Selection",
    "Server",
    "Term",
    "TrainingSummary",
    "Translation",
    "Translator",
    "clean_corpus",
    "convert_corpus",
    "evaluate",
    "select_data",
    "study",
    "train",
    "tune",
]

# Each name is imported on first use, so that a command loads only what it runs.
_MODULES = {
    "Cleaning": "cleaning.run",
    "Explanation": "translation.answer",
    "Glossary": "glossary.glossary",
    "InputError": "errors",
    "Match": "memory.match",
    "Memory": "memory.memory",
    "Score": "evaluation",
    "Selection": "selection.result",
    "Server": "server.running",
    "Term": "glossary.term",
    "TrainingSummary": "training.summary",
    "Translation": "decoding.translation",
    "Translator": "translation.translator",
    "clean_corpus": "cleaning.run",
    "convert_corpus": "corpus.converting",
    "evaluate": "evaluation",
    "select_data": "selection.run",
    "study": "studies.run",
    "train": "training.run",
    "tune": "training.tuning",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'hybrid_mt' has no attribute '{name}'")
    return getattr(import_module(f"hybrid_mt.{_MODULES[name]}"), name)
