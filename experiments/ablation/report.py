"""A study's report: JSON for programs, and one self-contained page for people."""

import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ablation.counts import RESAMPLES
from ablation.plan import Plan
from ablation.plots import plots_of
from ablation.results import Results
from ablation.summary import summarise


def write_report(plan: Plan, results: Results) -> Path:
    summary = summarise(plan, results)
    results.save("study.report", summary)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["as_json"] = lambda value: json.dumps(value, ensure_ascii=False)
    signatures = {
        pair for own in summary["systems"].values() for pair in (own["signatures"] or {}).items()
    }
    page = environment.get_template("report.html").render(
        **summary,
        plots=[plots_of(comparison, summary) for comparison in summary["comparisons"]],
        signatures=sorted(signatures),
        resamples=RESAMPLES,
    )
    path = results.folder / "study.report.html"
    path.write_text(page + "\n", encoding="utf-8")
    return path
