"""What a moses.ini means to our decoder, which refuses whatever it would get wrong."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.decoding.config import MAX_REACH, DecoderConfig, FeatureSpec, SearchLimits
from hybrid_mt.decoding.features import KINDS
from hybrid_mt.errors import InputError, argument
from hybrid_mt.lm import compile_lm
from hybrid_mt.lm.files import is_kenlm_binary, is_stored
from hybrid_mt.moses.ini_file import FALSE, IniFile, has_binary_form, is_tunable
from hybrid_mt.moses.ini_syntax import FeatureLine, Line, Section
from hybrid_mt.nnjm.nplm import compile_nplm
from hybrid_mt.tables import compile_table


class _Type(NamedTuple):
    kind: str
    keys: str = ""


_TYPES = {
    "UnknownWordPenalty": _Type("unknown-words"),
    "WordPenalty": _Type("word-penalty"),
    "PhrasePenalty": _Type("phrase-penalty"),
    "Distortion": _Type("distortion"),
    "PhraseDictionaryMemory": _Type("table", "path table-limit cache-size"),
    "LexicalReordering": _Type("reordering", "path type"),
    "KENLM": _Type("language-model", "path order lazyken load"),
    "BilingualNPLM": _Type(
        "bilingual-nplm",
        "path order source_window source_vocab target_vocab cache_size premultiply",
    ),
    "HybridNNJM": _Type("joint-model", "path"),
}
_COMMON_KEYS = {"name", "num-features", "tuneable", "verbosity"}
_FILE_KEYS = ("path", "source_vocab", "target_vocab")
# Keys that are accepted with these values alone.
_FIXED_KEYS = {
    "factor": {"0"},
    "input-factor": {"0"},
    "output-factor": {"0"},
    "oov-feature": FALSE,
    "normalize": FALSE,
    "factored": FALSE,
    "bilingual-nplm": {"true", "false"},
}
_FIXED_SECTIONS = {
    "input-factors": {"0"},
    "output-factors": {"0"},
    "inputtype": {"0"},
    "mapping": {"0 T 0", "T 0"},
    "search-algorithm": {"0", "1"},
}
_READ_SECTIONS = {"feature", "weight", "distortion-limit", "max-phrase-length"}
# These steer Moses's own search and logging, not the model.
_IGNORED_SECTIONS = {
    "stack",
    "s",
    "beam-threshold",
    "cube-pruning-pop-limit",
    "cube-pruning-diversity",
    "cube-pruning-lazy-scoring",
    "threads",
    "verbose",
    "v",
}
_PLAIN_COLUMNS = 5  # Both phrases, scores, links and counts.
_REORDERING_TYPE = {"msd", "bidirectional", "fe"}
_REORDERING_EXTRAS = {"wbe", "phrase", "allff"}


class MosesIni:
    """A checked moses.ini. Its models are read only by `compile`."""

    def __init__(self, ini: IniFile) -> None:
        self.path, sections = ini.path, ini.sections
        for name, section in sections.items():
            _check_section(name, section)
        self._features = ini.features
        for feature in self._features:
            _check_feature(feature)
        table = self._only("table")
        if table is None:
            raise sections["feature"].header.error("there is no PhraseDictionaryMemory")
        _check_first_pair(table)
        self._table = table
        self._reordering = self._only("reordering")
        self._weights = ini.weights
        self._specs = [self._spec(feature) for feature in self._features]
        for name, (line, _) in self._weights.items():
            if all(feature.name != name for feature in self._features):
                raise line.error(f"there are weights for {name}, but no such feature")
        self._limits = _limits(sections, table)

    def compile(self, folder: Path) -> DecoderConfig:
        """Converts the text models into mappable files in `folder`."""
        table = folder / "table.bin"
        reordering = self._reordering.file("path") if self._reordering else None
        compile_table(self._table.file("path"), reordering, table)
        specs = tuple(
            replace(spec, path=_compile_model(feature, folder / f"{index}.bin"))
            for index, (feature, spec) in enumerate(zip(self._features, self._specs, strict=True))
        )
        return DecoderConfig(self.path, table, specs, self._limits)

    def _only(self, kind: str) -> FeatureLine | None:
        found = [feature for feature in self._features if _TYPES[feature.type].kind == kind]
        if len(found) > 1:
            raise _needs_moses(found[1].line, f"only one {found[1].type} is supported")
        return found[0] if found else None

    def _spec(self, feature: FeatureLine) -> FeatureSpec:
        kind = _TYPES[feature.type].kind
        if feature.type == "HybridNNJM" and feature.options.get("bilingual-nplm") == "true":
            kind = "bilingual-nplm"
        default = KINDS[kind]
        if feature.name not in self._weights and default.tunable:
            raise feature.line.error(f"[weight] has no weights for {feature.name}")
        line, weights = self._weights.get(feature.name, (feature.line, default.weights))
        count = len(default.weights)
        if kind == "table":
            count = feature.line.whole_number(feature.required("num-features"))
        if len(weights) != count:
            raise line.error(f"{feature.name} has {count} scores and {len(weights)} weights")
        with line.blamed():
            return FeatureSpec(kind, feature.name, weights, is_tunable(feature))


def _needs_moses(line: Line, cause: str) -> InputError:
    return line.error(f"{cause}; {argument('engine', 'moses')} runs it in Moses")


def _check_section(name: str, section: Section) -> None:
    if name in _FIXED_SECTIONS:
        for line in section.lines:
            if " ".join(line.text.split()) not in _FIXED_SECTIONS[name]:
                allowed = " or ".join(f"'{value}'" for value in sorted(_FIXED_SECTIONS[name]))
                cause = f"[{name}] '{line.text}' is not supported, only {allowed}"
                raise line.error(cause) if name == "inputtype" else _needs_moses(line, cause)
    elif name not in _READ_SECTIONS | _IGNORED_SECTIONS:
        raise _needs_moses(section.header, f"the section [{name}] is not supported")


def _check_feature(feature: FeatureLine) -> None:
    if feature.type not in _TYPES:
        cause = f"the feature {feature.type} is not supported, only {', '.join(_TYPES)}"
        raise _needs_moses(feature.line, cause)
    keys = _TYPES[feature.type].keys.split()
    for key, value in feature.options.items():
        if key not in {*keys, *_COMMON_KEYS} and value.lower() not in _FIXED_KEYS.get(key, ()):
            raise _needs_moses(feature.line, f"{key}={value} is not supported for {feature.type}")
    if "type" in keys:
        model = feature.required("type")
        if set(model.split("-")) - _REORDERING_EXTRAS != _REORDERING_TYPE:
            raise _needs_moses(
                feature.line,
                f"the reordering model {model} is not supported, "
                "only wbe- and phrase-msd-bidirectional-fe",
            )
    for key in _FILE_KEYS:
        if key in keys:
            _check_file(feature, key)


def _check_file(feature: FeatureLine, key: str) -> None:
    name = feature.required(key)
    try:
        path = feature.file(key)
    except InputError:
        if any(has_binary_form(folder / name) for folder in (feature.line.file.parent, Path())):
            raise _needs_moses(feature.line, f"{name} is in a binary form of Moses's") from None
        raise
    if is_kenlm_binary(path):
        raise _needs_moses(feature.line, f"{path} is a KenLM binary, and not ARPA text")
    if is_stored(path) and feature.type != "HybridNNJM":
        raise feature.line.error(f"{path} is a stored hybrid-mt model; {feature.type} takes text")


def _check_first_pair(table: FeatureLine) -> None:
    columns = next(read_lines(table.file("path")), "").split("|||")
    if "".join(columns[_PLAIN_COLUMNS:]).strip():
        raise _needs_moses(table.line, "a table's sparse features and properties are not supported")


def _limits(sections: dict[str, Section], table: FeatureLine) -> SearchLimits:
    def limited(limits: SearchLimits, line: Line, **change: Any) -> SearchLimits:
        with line.blamed():
            return replace(limits, **change)

    def lines_of(name: str) -> list[Line]:
        return sections[name].lines[:1] if name in sections else []

    # Moses's default is no distortion limit, which the widest one equals on all but long lines.
    limits = SearchLimits(distortion_limit=MAX_REACH)
    for line in lines_of("distortion-limit"):
        if (limit := line.whole_number(line.text)) > MAX_REACH:
            raise _needs_moses(line, f"the distortion limit must be from 0 to {MAX_REACH}")
        if limit >= 0:
            limits = limited(limits, line, distortion_limit=limit)
    for line in lines_of("max-phrase-length"):
        length = min(line.whole_number(line.text), MAX_REACH)
        limits = limited(limits, line, max_phrase_length=length)
    table_limit = table.line.whole_number(table.options.get("table-limit", "20"))
    return limited(limits, table.line, table_limit=table_limit)


def _compile_model(feature: FeatureLine, out: Path) -> Path | None:
    if feature.type == "HybridNNJM":
        return feature.file("path")
    if feature.type == "KENLM":
        compile_lm(feature.file("path"), out)
    elif feature.type == "BilingualNPLM":
        compile_nplm(
            feature.file("path"),
            feature.file("source_vocab"),
            feature.file("target_vocab"),
            out,
            history_length=feature.line.whole_number(feature.required("order")) - 1,
            source_radius=feature.line.whole_number(feature.required("source_window")),
        )
    else:
        return None
    return out
