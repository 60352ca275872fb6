"""The names of a chart's series and categories. They are copies of cells of a workbook."""

from collections.abc import Container, Iterator

from hybrid_mt.documents.office.names import name, named
from hybrid_mt.documents.office.passages import Passage, plain_passages
from hybrid_mt.formats.xml import Element

_HOLDERS = ("c:strCache", "c:strLit", "c:multiLvlStrCache", "c:tx", "strDim", "txData")


def label_passages(chart: Element, kept: Container[str]) -> Iterator[Passage]:
    """A label stays if its cell does."""
    for holder in named(chart, *_HOLDERS):
        if name(holder) == "c:tx":
            labels = holder.findall("{*}v")
        else:
            labels = list(named(holder, "c:v", "v", "pt"))
        for label in labels:
            if label.text not in kept:
                yield from plain_passages(label)
