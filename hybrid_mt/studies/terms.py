"""How many of each glossary's terms every system uses, with that glossary or without it."""

import logging

from hybrid_mt.errors import as_paths
from hybrid_mt.evaluation.terms import TermCounter
from hybrid_mt.studies.runner import Runner
from hybrid_mt.studies.task import references, sources

log = logging.getLogger(__name__)


def count_terms(runner: Runner) -> None:
    """The counts are stored, so that a report needs no glossary."""
    task, results = runner.task, runner.results
    glossaries = {
        ", ".join(map(str, as_paths(dict(task.plan.system(name))["glossary"]))): inputs.glossary
        for name, inputs in runner.inputs.items()
        if inputs.glossary is not None
    }
    if not glossaries:
        return
    rows = [row for row, own in enumerate(task.test) if own.domain not in task.corpora.controls]
    counted, stored = [task.test[row] for row in rows], results.terms()
    for label, glossary in glossaries.items():
        counter = TermCounter(glossary, sources(counted))
        if not counter.total:
            log.warning("%s: the test set has none of its terms", label)
        used: dict[str, list[int]] = {}
        for name in task.plan.systems:
            for seed in results.record(name)["dev_bleu"]:
                if lines := results.text(f"{name}.{seed}.translation", len(task.test)):
                    used.setdefault(name, []).append(counter.counts([lines[at] for at in rows])[0])
        in_reference = counter.counts(references(counted))[0]
        stored[label] = {"terms": counter.total, "reference": in_reference, "used": used}
    results.save("study.terms", {"glossaries": stored})
