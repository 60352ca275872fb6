"""A moses.ini's text tables, cut down to some sentences: Moses takes minutes to load them whole."""

from collections.abc import Sequence
from pathlib import Path

from hybrid_mt.corpus.lines import read_blocks
from hybrid_mt.moses.ini_file import IniFile, has_binary_form
from hybrid_mt.moses.ini_syntax import FeatureLine

# Under any other value, Moses looks up something other than the input's own words.
_PLAIN_SETTINGS = {
    "input-factors": {"0"},
    "factor-delimiter": {"|"},
    "search-algorithm": {"0", "1"},
    "xml-input": {"pass-through"},
}


def filtered_tables(ini: IniFile, sentences: Sequence[str], folder: Path) -> dict[str, Path]:
    """The new files, by feature. A table that cannot be filtered safely is left out."""
    for name, values in _PLAIN_SETTINGS.items():
        if ini.setting(name, min(values)) not in values:
            return {}
    if any("|" in sentence or "<" in sentence for sentence in sentences):
        return {}  # Moses takes off factors and tags first.
    phrases = _Phrases(sentences)
    filtered = {}
    for number, feature in enumerate(ini.features):
        path = ini.files_of(feature).get("path")
        if path and _is_text_by_source(feature, path):
            filtered[feature.name] = out = folder / f"filtered-{number}"
            with out.open("w", encoding="utf-8", newline="") as file:
                for block in read_blocks(path):
                    file.writelines(phrases.lines_of(block))
    return filtered


def _is_text_by_source(feature: FeatureLine, path: Path) -> bool:
    if feature.type == "LexicalReordering":
        is_binary = has_binary_form(path.with_name(path.name.removesuffix(".gz")))
        by_source = {"f", "fe"} & set(feature.options.get("type", "").split("-"))
        return path.is_file() and bool(by_source) and not is_binary
    return feature.type == "PhraseDictionaryMemory" and path.is_file()


class _Phrases:
    """Looks up a phrase's first words only, which keeps the set small and lets little else by."""

    _LENGTH = 4

    def __init__(self, sentences: Sequence[str]) -> None:
        self._starts = {
            tuple(words[begin : begin + length])
            for words in map(str.split, sentences)
            for begin in range(len(words))
            for length in range(1, self._LENGTH + 1)
        }

    def lines_of(self, block: str) -> list[str]:
        kept, last, wanted = [], None, False
        for line in block.removesuffix("\n").split("\n"):
            source = line.partition("|||")[0]
            if source != last:
                last, wanted = source, tuple(source.split()[: self._LENGTH]) in self._starts
            if wanted:
                kept.append(f"{line}\n")
        return kept
