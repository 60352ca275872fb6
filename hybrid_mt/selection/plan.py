"""Which method scores which sides, from options that may leave either open."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, get_args

from hybrid_mt.corpus.formats import holds_both_sides, record_paths
from hybrid_mt.corpus.lines import uncompressed_name
from hybrid_mt.corpus.plain import side_candidates
from hybrid_mt.errors import InputError, StrPath, argument, require_choice
from hybrid_mt.selection.methods import METHODS
from hybrid_mt.selection.settings import MethodName, Side

ModelPair = tuple[StrPath, StrPath]

_SIDES: dict[Side, tuple[int, ...]] = {"both": (0, 1), "source": (0,), "target": (1,)}


@dataclass(frozen=True)
class Plan:
    method: MethodName | None  # None if the scores are reused.
    sides: tuple[int, ...]
    models: tuple[ModelPair, ...]  # The user's own, for each of those sides; or none.
    judged: int  # The side whose perplexity judges a cut-off.

    @classmethod
    def of(
        cls,
        languages: Sequence[str],
        samples: Sequence[StrPath],
        devs: Sequence[StrPath],
        method: MethodName | None,
        side: Side | None,
        models: Sequence[ModelPair | None],
        reusing: bool,
    ) -> Self:
        if method is not None:
            require_choice("method", method, METHODS)
        if side is not None:
            require_choice("side", side, get_args(Side))
        modelled = tuple(index for index, pair in enumerate(models) if pair)
        if any(len(pair) != 2 for pair in filter(None, models)):
            raise InputError("a side's models are two files: the in-domain one and the general one")
        if reusing and (method or modelled):
            raise InputError(
                f"{argument('reuse_scores')} scores nothing, "
                f"so it takes no {argument('method')} or models"
            )
        if modelled:
            if side and _SIDES[side] != modelled:
                raise InputError(
                    f"{argument('side', side)} does not match the sides that have models"
                )
            sides = modelled
            method = method or ("mml" if len(sides) == 2 else "moore-lewis")
            if not METHODS[method].takes_models:
                raise InputError(f"your own models work with mml and moore-lewis, not {method}")
        else:
            method = None if reusing else method or "combined"
            sides = _SIDES[side] if side else tuple(range(len(languages)))
            if not side and method and 2 not in METHODS[method].side_counts:
                sides = (_first_present(samples, languages, sides),)
        if sides[-1] >= len(languages):
            raise InputError(f"scoring the target side needs {argument('target')}")
        if method and len(sides) not in METHODS[method].side_counts:
            needs = "both sides of a parallel pool" if len(sides) == 1 else "one side, not both"
            other = "moore-lewis" if len(sides) == 1 else "mml"
            raise InputError(f"{method} scores {needs}; did you mean {argument('method', other)}?")
        if len(languages) == 2 and not side and len(modelled) != 1:
            for corpus in (*samples, *devs):
                _require_named_language(corpus, languages)
        judged = _first_present(devs or samples, languages, sides)
        return cls(method, sides, tuple(filter(None, models)), judged)

    @property
    def sample_sides(self) -> tuple[int, ...]:
        """Where no model is learned, the sample serves only to judge the cut-off."""
        return self.sides if self.method and not self.models else (self.judged,)


def has_all_sides(corpus: StrPath, languages: Sequence[str]) -> bool:
    """Whether the corpus is of a kind that keeps its sides together."""
    return holds_both_sides(corpus) or record_paths(corpus, languages) is not None


def sides_present(corpus: StrPath, languages: Sequence[str]) -> tuple[int, ...]:
    """As far as file names tell: both sample.de.gz and its prefix may have just one."""
    if has_all_sides(corpus, languages):
        return tuple(range(len(languages)))
    path = Path(corpus)
    suffix = uncompressed_name(path).suffix if path.is_file() else None
    return tuple(
        side
        for side, language in enumerate(languages)
        if suffix == f".{language}" or side_candidates(corpus, language)
    )


def _first_present(
    corpora: Sequence[StrPath], languages: Sequence[str], sides: Sequence[int]
) -> int:
    present = sides_present(corpora[0], languages) if corpora else ()
    return next((side for side in sides if side in present), sides[0])


def _require_named_language(corpus: StrPath, languages: Sequence[str]) -> None:
    path = Path(corpus)
    if path.is_file() and not sides_present(corpus, languages):
        endings = " or ".join(f".{language}" for language in languages)
        cause = f"its language is unclear; end its name with {endings}, or pass {argument('side')}"
        raise InputError.at(path, None, cause)
