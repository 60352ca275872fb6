"""A study's report: JSON for programs, a page for readers, and a short summary to pass on."""

import json
import logging
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from hybrid_mt.errors import InputError
from hybrid_mt.studies.counts import RESAMPLES
from hybrid_mt.studies.overlap import NOTABLE_SHARE
from hybrid_mt.studies.plan import Plan
from hybrid_mt.studies.report.figures import figures_of
from hybrid_mt.studies.report.plots import plots_of
from hybrid_mt.studies.report.sentences import packed_sentences
from hybrid_mt.studies.results import Record, Results

log = logging.getLogger(__name__)

_PAGE = "study.report.html"


def write_report(plan: Plan, results: Results) -> Record:
    if not (task := results.task()):
        raise InputError.at(results.folder, None, "there are no results of a study to report")
    with results.held():
        records = {name: own for name in plan.systems if (own := results.record(name))["dev_bleu"]}
        runs = {
            name: {seed: results.counts(name, seed, task["sentences"]) for seed in own["dev_bleu"]}
            for name, own in records.items()
        }
        figures = figures_of(plan, task, records, runs, results.terms())
        signatures = {
            pair for own in records.values() for pair in own.get("signatures", {}).items()
        }
        templates = _templates()
        page = templates.get_template("page.html").render(
            **figures,
            plots=[plots_of(comparison, figures) for comparison in figures["comparisons"]],
            signatures=sorted(signatures),
            notable_share=NOTABLE_SHARE,
            resamples=RESAMPLES,
            sentences=packed_sentences(results, task, runs),
            script=files(__package__).joinpath("browser.js").read_text(encoding="utf-8"),
        )
        results.write("study.report.json", json.dumps(figures, indent=1) + "\n")
        results.write("study.summary.md", templates.get_template("summary.md").render(figures))
        results.write(_PAGE, page)
    for caution in figures["cautions"]:
        log.warning("%s", caution)
    return figures | {"report": str(results.folder / _PAGE)}


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("hybrid_mt.studies", "report"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["as_json"] = lambda value: json.dumps(value, ensure_ascii=False)
    return templates
