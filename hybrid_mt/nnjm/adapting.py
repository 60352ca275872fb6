"""Adapting joint models to a domain. Torch is loaded only when the arguments have been checked."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from hybrid_mt import _native
from hybrid_mt.errors import InputError, Paths, StrPath, as_paths, as_shares, require_choice
from hybrid_mt.nnjm.examples import AlignedFiles
from hybrid_mt.nnjm.outputs import require_outputs
from hybrid_mt.nnjm.report import TrainingReport
from hybrid_mt.nnjm.settings import AdaptationMethod, AdaptationSettings, JointModelSettings
from hybrid_mt.runtime.torch.startup import Device, running_torch
from hybrid_mt.runtime.torch.team import current_team

_SETTINGS = JointModelSettings()
_ADAPTATION = AdaptationSettings()


class _Needs(NamedTuple):
    models: str  # As a message says it.
    counts: range
    in_domain: bool = True
    out_domain: bool = False
    takes_mixtures: bool = False


_SEVERAL = "two or more models", range(2, _native.MAX_NETWORKS + 1)
_NEEDS = {
    "fine-tune": _Needs("one model", range(1, 2)),
    "linear": _Needs(*_SEVERAL, in_domain=False),
    "log-linear": _Needs(*_SEVERAL, in_domain=False),
    "ndam-v1": _Needs("one model, the in-domain one", range(1, 2), True, True, True),
    "ndam-v2": _Needs("the in-domain and the out-of-domain model", range(2, 3), True, True, True),
    "nfm-1": _Needs(*_SEVERAL),
    "nfm-2": _Needs(*_SEVERAL),
}


def adapt_joint_model(
    models: Paths,
    out: StrPath,
    *,
    method: AdaptationMethod,
    in_domain: AlignedFiles | None = None,
    out_domain: Sequence[AlignedFiles] = (),
    dev: AlignedFiles | None = None,
    weights: Sequence[float] | None = None,
    settings: JointModelSettings = _SETTINGS,
    adaptation: AdaptationSettings = _ADAPTATION,
    seed: int = 1,
    threads: int | None = None,
    device: Device = "auto",
    checkpoint: StrPath | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> TrainingReport:
    """Makes one model for the domain out of stored ones, and stores it in `out`.

    `linear` and `log-linear` need `dev`, and take `weights`. The other methods train on `in_domain`
    as `train_joint_model` does, and NDAM on `out_domain` too. Vocabularies and sizes come from the
    models, never from `settings`.
    """
    require_choice("adaptation method", method, _NEEDS)
    paths, needs = as_paths(models), _NEEDS[method]
    others = [out_domain] if isinstance(out_domain, AlignedFiles) else list(out_domain)
    if len(paths) not in needs.counts:
        raise InputError(f"{method} takes {needs.models}, not {len(paths)}")
    for name, wanted, given in (
        ("in-domain text", needs.in_domain, in_domain),
        ("out-of-domain text", needs.out_domain, others),
    ):
        if wanted != bool(given):
            raise InputError(f"{method} needs {name}" if wanted else f"{method} takes no {name}")
    if not needs.in_domain and not dev:
        raise InputError(f"{method} needs a dev set, to report the result's perplexity and ln Z")
    if needs.in_domain and weights is not None:
        raise InputError(f"{method} takes no weights; they are for linear and log-linear")
    if not needs.in_domain and checkpoint is not None:
        raise InputError(f"{method} does not train, so it takes no checkpoint")
    shares = None if weights is None else as_shares(weights, len(paths))
    corpora = [in_domain, *others] if in_domain else []
    texts = [path for files in (*corpora, dev or ()) for path in files]
    require_outputs(out, checkpoint, overwrite, [*paths, *texts])
    _check_models(paths, method, needs)

    with running_torch(device, threads) as chosen_device:
        from hybrid_mt.nnjm.adaptation import METHODS
        from hybrid_mt.nnjm.adaptation.job import Job
        from hybrid_mt.nnjm.model import Model
        from hybrid_mt.nnjm.reading import Text

        current_team().require_same(
            [*paths, *texts],
            command=f"nnjm adapt --method {method}",
            seed=seed,
            encoding=encoding,
            weights=shares,
            **asdict(settings),
            adaptation=adaptation,
        )
        job = Job(
            models=[Model.load(path, chosen_device) for path in paths],
            texts=[Text.read(AlignedFiles(*files), encoding) for files in corpora],
            dev=Text.read(AlignedFiles(*dev), encoding) if dev else None,
            weights=shares,
            settings=settings,
            adaptation=adaptation,
            seed=seed,
            out=out,
            checkpoint=checkpoint,
            overwrite=overwrite,
        )
        job.check_languages()
        return METHODS[method](job)


def _check_models(paths: Sequence[StrPath], method: str, needs: _Needs) -> None:
    models = [_native.JointModel(path) for path in paths]
    for path, model in zip(paths, models, strict=True):
        if len(model.weights) > 1 and not needs.takes_mixtures:
            cause = f"is a linear interpolation, which {method} cannot take; give its models"
            raise InputError.at(path, None, cause)
        for name in ("source_radius", "history_length"):
            own, first = getattr(model.shape, name), getattr(models[0].shape, name)
            if own != first:
                cause = f"its {name.replace('_', ' ')} is {own}, but that of {paths[0]} is {first}"
                raise InputError.at(path, None, cause)
    if sum(sum(model.component_sizes) for model in models) > _native.MAX_NETWORKS:
        raise InputError(f"at most {_native.MAX_NETWORKS} networks can be combined")
