"""Choosing the words that a joint model knows."""

from hybrid_mt import _native

NULL = "<null>"
RARE = "<unk>"
UNSEEN = "<unk_o>"
# In the order that Moses's vocabulary files start with.
SOURCE_MARKERS = (RARE, "<s>", "</s>")
TARGET_MARKERS = (RARE, NULL, "<s>", "</s>")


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


def domain_words(
    domain: _native.IndexedText, markers: tuple[str, ...], limit: int, min_count: int
) -> _native.JointVocabulary:
    """The domain's frequent words, with one class for its others and one for those that it lacks.

    With a single class, a model of the domain would find foreign text likely, since <unk> is.
    """
    counts = _counts(domain)
    counts.pop(UNSEEN, None)
    words = sorted(counts, key=lambda word: -counts[word])
    kept = min(limit, sum(count >= min_count for count in counts.values()))
    return _native.JointVocabulary([UNSEEN, *markers, *words[:kept]], words[kept:])


def has_two_classes(vocabulary: _native.JointVocabulary) -> bool:
    return vocabulary.symbol_id(RARE) != 0


def _counts(text: _native.IndexedText) -> dict[str, int]:
    return dict(zip(text.words(), text.word_counts(), strict=True))
