"""What the page and its routes say to each other."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self, cast

from pydantic import BaseModel, Field, StrictInt, StrictStr

from hybrid_mt.documents.kinds import KINDS
from hybrid_mt.server.api.details import MatchDetails, TermDetails, details_of
from hybrid_mt.server.editor import limits
from hybrid_mt.server.editor.layout import Layout, Source
from hybrid_mt.server.editor.store import Summary, Work
from hybrid_mt.server.editor.tags import Tags
from hybrid_mt.server.engine import Engine
from hybrid_mt.translation.answer import Answer

Text = Annotated[
    list[StrictStr | StrictInt],
    Field(description="Prose, and for each tag its place in the segment's `tags`."),
]
State = Literal["draft", "edited", "confirmed", "repeat"]

_LONGEST_MARKUP = 200


class DocumentSummary(BaseModel):
    id: str
    name: str
    kind: str
    source_language: str
    target_language: str
    changed: datetime
    segment_count: int
    confirmed_count: int

    @classmethod
    def of(cls, summary: Summary) -> Self:
        return cls(
            id=summary.id,
            name=summary.name,
            kind=KINDS[summary.kind].title,
            source_language=summary.source,
            target_language=summary.target,
            changed=datetime.fromtimestamp(summary.changed, UTC),
            segment_count=summary.total,
            confirmed_count=summary.confirmed,
        )


class Tag(BaseModel):
    kind: Literal["opening", "closing", "alone"]
    number: int = Field(description="The halves of a pair share it.")
    markup: str
    optional: bool

    @classmethod
    def of(cls, tags: Tags, at: int) -> Self:
        return cls(
            kind="opening"
            if at in tags.closings
            else "closing"
            if at in tags.openings
            else "alone",
            number=tags.numbers[at],
            markup=tags.codes[at].text[:_LONGEST_MARKUP],
            optional=tags.is_optional(at),
        )


class SegmentDraft(BaseModel):
    text: Text
    origin: str = Field(description="As /api/translate gives it, or `in_file`.")
    confidence: float
    warnings: list[str]
    percent: int = Field(description="How close the memory's best match is.")


class SegmentWork(BaseModel):
    place: int
    state: State = Field(description="A `repeat` was confirmed through another segment.")
    text: Text | None = Field(description="The translator's.")
    draft: SegmentDraft | None
    is_fresh: bool = Field(description="The draft knows of all corrections and terms.")

    @classmethod
    def of(cls, work: Work, knowledge: str) -> Self:
        return cls(
            place=work.place,
            state=cast(State, work.state),
            text=work.text,
            draft=SegmentDraft.model_validate(work.draft) if work.draft else None,
            is_fresh=work.draft is not None and work.draft["knowledge"] == knowledge,
        )


class SegmentSource(BaseModel):
    source: Text
    tags: list[Tag]
    placeholders: list[str] = Field(description="Text that a translation copies, such as %s.")
    context: str | None
    plural_form: int | None
    first_repeat: int = Field(description="The place of the first segment with this source.")

    @classmethod
    def of(cls, source: Source, layout: Layout) -> Self:
        entry, tags = source.segment.entry, source.tags
        return cls(
            source=tags.source,
            tags=[Tag.of(tags, at) for at in range(len(tags.codes))],
            placeholders=source.placeholders(layout.languages),
            context=entry.context if entry else None,
            plural_form=entry.plural.form if entry and entry.plural else None,
            first_repeat=layout.repeats[source.key][0],
        )


class OpenDocument(BaseModel):
    summary: DocumentSummary
    download_name: str
    takes_line_breaks: bool
    sources: list[SegmentSource]
    work: list[SegmentWork]


class Edit(BaseModel):
    text: Text | None = Field(description="With none, the segment has its draft again.")
    confirm: bool = False


class Places(BaseModel):
    places: list[int] = Field(max_length=limits.MOST_DRAFTS_AT_ONCE)


class Evidence(BaseModel):
    matches: list[MatchDetails]
    terms: list[TermDetails]
    translations: list[Text] = Field(description="The engine's, best first.")

    @classmethod
    def of(cls, engine: Engine, source: Source, answer: Answer) -> Self:
        details = details_of(engine, answer)
        return cls(
            matches=details.matches,
            terms=details.terms,
            translations=[source.parts_of(own.segment) for own in answer.result.candidates],
        )
