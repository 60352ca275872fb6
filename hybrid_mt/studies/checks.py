"""Faults of a system that would otherwise show only when its turn came, perhaps hours later."""

from hybrid_mt.errors import InputError
from hybrid_mt.selection.settings import Keep
from hybrid_mt.studies.corpora import Corpora, domain_of
from hybrid_mt.studies.plan import PhraseBased, Plan
from hybrid_mt.training.plan import check_methods, check_pretrained
from hybrid_mt.training.recipe import Methods


def require_trainable(plan: Plan, corpora: Corpora, name: str) -> None:
    system = plan.system(name)
    try:
        if isinstance(system, PhraseBased):
            _check_options(system, corpora)
        elif system.kind == "oracle":
            _check_domains(corpora)
    except InputError as error:
        # The arguments that it names are keys of the file, and not options of the command.
        raise plan.fault(("systems", name), str(error)) from None


def _check_options(system: PhraseBased, corpora: Corpora) -> None:
    methods = Methods(system.nnjm or "auto", system.tables or "auto", system.lm or "auto")
    keep = Keep.parse("auto" if system.keep is None else system.keep)
    check_methods(methods, system.select or "none", keep, bool(corpora.names["out_domain"]))
    check_pretrained(system.pretrained, system.pretrained_minutes or 0)


def _check_domains(corpora: Corpora) -> None:
    for test in corpora.names["test"]:
        for part in ("in_domain", "dev"):
            if domain_of(test) not in (*corpora.controls, *map(domain_of, corpora.names[part])):
                raise InputError(f"fine-tuning for {test} needs a corpus of {part} in its folder")
