"""Choosing the words that a joint model knows."""

from hybrid_mt import _native

NULL = "<null>"
# In the order that Moses's vocabulary files start with.
SOURCE_MARKERS = ("<unk>", "<s>", "</s>")
TARGET_MARKERS = ("<unk>", NULL, "<s>", "</s>")


def frequent_words(
    text: _native.IndexedText,
    domain: _native.IndexedText,
    markers: tuple[str, ...],
    limit: int,
    min_count: int,
) -> _native.JointVocabulary:
    """The markers, then at most `limit` of the text's words: the domain's most frequent first."""
    counts, domain_counts = _counts(text), _counts(domain)
    words = [word for word, count in counts.items() if count >= min_count]
    words.sort(key=lambda word: (-domain_counts.get(word, 0), -counts[word]))
    return _native.JointVocabulary([*markers, *words[:limit]])


def _counts(text: _native.IndexedText) -> dict[str, int]:
    return dict(zip(text.words(), text.word_counts(), strict=True))
