"""Any moses.ini, whatever its features: the files and weights that it names, and edited copies."""

import glob
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.errors import InputError
from hybrid_mt.moses import ini_syntax
from hybrid_mt.moses.ini_syntax import FeatureLine

FALSE = {"0", "false", "no", "n"}

Weights = Mapping[str, Sequence[float]]

_FILE_KEYS = {"path", "source_vocab", "target_vocab"}
_BINARY_SUFFIXES = (".minphr", ".minlexr", ".binlexr.idx")
_BEAM = "beam-threshold"
_DEFAULT_BEAM = 1e-5
_THRESHOLDS = {
    _BEAM,
    "b",
    "early-discarding-threshold",
    "edt",
    "translation-option-threshold",
    "tot",
}
_LEAST_FLOAT = 1e-37


class IniFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.sections = ini_syntax.read_sections(path)
        if "feature" not in self.sections:
            raise InputError.at(path, None, "not a moses.ini: it has no [feature] section")
        self.features = ini_syntax.parse_features(self.sections["feature"])
        self.weights = ini_syntax.parse_weights(self.sections.get("weight"))
        self._lines = list(read_lines(path))

    def setting(self, name: str, default: str) -> str:
        section = self.sections.get(name)
        return " ".join(line.text for line in section.lines) if section else default

    def files(self) -> list[Path]:
        """The model files that it names."""
        return [path for feature in self.features for path in self.files_of(feature).values()]

    def files_of(self, feature: FeatureLine) -> dict[str, Path]:
        """Those that exist. Moses adds suffixes of its own to the name of a binary table."""
        found = {}
        for key, name in feature.options.items():
            if key in _FILE_KEYS or "/" in name:
                for path in self.path.parent / name, Path(name):
                    zipped = path.parent / f"{path.name}.gz"
                    if path.exists() or any(path.parent.glob(f"{glob.escape(path.name)}.*")):
                        is_zipped = zipped.is_file() and not (
                            path.exists() or has_binary_form(path)
                        )
                        found[key] = (zipped if is_zipped else path).absolute()
                        break
        return found

    def retuned(self, weights: Weights) -> str:
        """The same file with new weights, and with absolute paths so that it runs anywhere."""
        paths = {feature.name: self.files_of(feature) for feature in self.features}
        for feature in self.features:
            if not all(map(can_hold, paths[feature.name].values())):
                raise feature.line.error("a moses.ini cannot hold a path with a space or a '#'")
        return self.edited(weights, paths)

    def edited(
        self,
        weights: Weights,
        paths: Mapping[str, Mapping[str, Path]],
        without: Collection[str] = (),
    ) -> str:
        """Weights and paths go by the features' names. `without` names sections."""
        lines = self._lines.copy()
        for section in (self.sections[name] for name in without if name in self.sections):
            for line in section.header, *section.lines:
                lines[line.number - 1] = ""
        for feature in self.features:
            options = {**feature.options, **paths.get(feature.name, {})}
            fields = [f"{key}={value}" for key, value in options.items()]
            lines[feature.line.number - 1] = " ".join([feature.type, *fields])
        for name in weights.keys() & self.weights.keys():
            lines[self.weights[name][0].number - 1] = weight_line(name, weights[name])
        self._widen_thresholds(lines, self._growth(weights))
        return "".join(f"{line}\n" for line in lines)

    def _growth(self, weights: Weights) -> float:
        names = weights.keys() & self.weights.keys()
        names -= {feature.name for feature in self.features if not is_tunable(feature)}
        before = sum(abs(weight) for name in names for weight in self.weights[name][1])
        after = sum(abs(weight) for name in names for weight in weights[name])
        return after / before if before else 1

    def _widen_thresholds(self, lines: list[str], growth: float) -> None:
        """Moses prunes by differences of score, so larger weights would narrow its search."""
        if growth <= 1:
            return

        def widened(threshold: float) -> str:
            value = min(abs(threshold), 1) ** growth
            return f"{value:.3g}" if value > _LEAST_FLOAT else "0"

        for name in _THRESHOLDS & self.sections.keys():
            for line in self.sections[name].lines:
                try:
                    lines[line.number - 1] = widened(float(line.text))
                except ValueError:
                    raise line.error(f"'{line.text}' is not a number") from None
        if not {_BEAM, "b"} & self.sections.keys():
            lines += ["", f"[{_BEAM}]", widened(_DEFAULT_BEAM)]


def is_tunable(feature: FeatureLine) -> bool:
    is_fixed = feature.options.get("tuneable", "").lower() in FALSE
    return feature.type != "UnknownWordPenalty" and not is_fixed


def has_binary_form(table: Path) -> bool:
    """Moses finds it by adding a suffix to the name, and prefers it to text."""
    return any(Path(f"{table}{suffix}").exists() for suffix in _BINARY_SUFFIXES)


def can_hold(path: Path) -> bool:
    return not any(char.isspace() or char == "#" for char in str(path))


def weight_line(name: str, weights: Sequence[float]) -> str:
    return f"{name}= " + " ".join(f"{weight:.9g}" for weight in weights)
