"""Choosing the words that a joint model knows."""

from hybrid_mt import _native

NULL = "<null>"
# In the order that Moses's vocabulary files start with.
SOURCE_MARKERS = ("<unk>", "<s>", "</s>")
TARGET_MARKERS = ("<unk>", NULL, "<s>", "</s>")


def frequent_words(
    text: _native.IndexedText, markers: tuple[str, ...], limit: int, min_count: int
) -> _native.JointVocabulary:
    """The markers, then at most `limit` words, most frequent first."""
    counted = sorted(zip(text.words(), text.word_counts(), strict=True), key=lambda x: -x[1])
    words = [word for word, count in counted[:limit] if count >= min_count]
    return _native.JointVocabulary([*markers, *words])
