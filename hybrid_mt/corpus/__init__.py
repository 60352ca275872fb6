"""Reading and cleaning parallel text."""

from hybrid_mt.corpus.cleaning import rejection
from hybrid_mt.corpus.formats import corpus_files, read_corpus

__all__ = ["corpus_files", "read_corpus", "rejection"]
