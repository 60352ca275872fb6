"""Presentations, read back with python-pptx."""

import io

import openpyxl
import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.lang import MSO_LANGUAGE_ID
from pptx.enum.text import PP_ALIGN

from hybrid_mt.text.segment import Segment
from tests.fixtures.office import edited, filled, parts_of, saved, shouted, zipped

PLACE = 0, 0, 900_000, 900_000


def started():
    deck = pptx.Presentation()
    return deck, deck.slides.add_slide(deck.slide_layouts[5])


def first_slide(content):
    return pptx.Presentation(io.BytesIO(content)).slides[0]


def with_chart():
    deck, slide = started()
    data = CategoryChartData()
    data.categories = ["north", "south"]
    data.add_series("sales", [1, 2])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.PIE, *PLACE, data).chart
    chart.chart_title.text_frame.text = "regions"
    return saved(deck)


def test_runs_keep_their_formatting_links_and_breaks():
    deck, slide = started()
    paragraph = slide.shapes.title.text_frame.paragraphs[0]
    for text in "Please re", "ad ", "this", " on ", "our site", " with ", "curl":
        paragraph.add_run().text = text
    paragraph.add_line_break()
    paragraph.add_run().text = "Thanks"
    runs = paragraph.runs
    runs[0].font.language_id = MSO_LANGUAGE_ID.ENGLISH_UK
    runs[2].font.bold, runs[6].font.name = True, "Consolas"
    runs[4].hyperlink.address = "https://example.org/"
    result, seen = filled("pptx", saved(deck))
    assert "Please read <1>this</1> on <2>our site</2> with <3/>\nThanks" in seen
    (new,) = first_slide(result).shapes.title.text_frame.paragraphs
    assert new.text == "PLEASE READ THIS ON OUR SITE WITH curl\vTHANKS"
    assert [own.text for own in new.runs if own.font.bold] == ["THIS"]
    assert [own.text for own in new.runs if own.hyperlink.address] == ["OUR SITE"]
    assert new.runs[0].font.language_id == MSO_LANGUAGE_ID.FRENCH


def test_tables_groups_notes_and_alternative_text():
    deck, slide = started()
    slide.shapes.add_table(1, 1, *PLACE).table.cell(0, 0).text = "cell"
    slide.shapes.add_group_shape().shapes.add_textbox(*PLACE).text = "grouped"
    slide.notes_slide.notes_text_frame.text = "say hello"
    slide.shapes.title._element.nvSpPr.cNvPr.set("descr", "the title")
    new = first_slide(filled("pptx", saved(deck))[0])
    title, table, group = new.shapes
    assert (title.name, title._element.nvSpPr.cNvPr.get("descr")) == ("Title 1", "THE TITLE")
    assert (table.table.cell(0, 0).text, group.shapes[0].text) == ("CELL", "GROUPED")
    assert new.notes_slide.notes_text_frame.text == "SAY HELLO"


def test_a_chart_agrees_with_its_workbook():
    chart = first_slide(filled("pptx", with_chart())[0]).shapes[1].chart
    assert chart.chart_title.text_frame.text == "REGIONS"
    assert (list(chart.plots[0].categories), chart.series[0].name) == (["NORTH", "SOUTH"], "SALES")
    book = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
    assert list(book.active.values) == [(None, "SALES"), ("NORTH", 1), ("SOUTH", 2)]


def test_a_chart_whose_workbook_cannot_be_read_is_still_translated(caplog):
    parts = parts_of(with_chart())
    book = next(name for name in parts if name.endswith(".xlsx"))
    result, _ = filled("pptx", zipped(parts | {book: b"lost"}))
    assert first_slide(result).shapes[1].chart.series[0].name == "SALES"
    assert parts_of(result)[book] == b"lost"
    assert "a chart's data stays as it is" in caplog.text


def test_smartart_and_comments():
    drawing = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
    slides = 'xmlns="http://schemas.openxmlformats.org/presentationml/2006/main"'
    paragraph = f"<t {drawing}><a:p><a:r><a:t>step</a:t></a:r></a:p></t>"
    comment = f"<cm {slides}><text>step</text></cm>"
    added = {
        "openxmlformats-officedocument.drawingml.diagramData": paragraph,
        "ms-office.drawingml.diagramDrawing": paragraph,
        "ms-powerpoint.comments": paragraph,
        "openxmlformats-officedocument.presentationml.comments": comment,
    }
    types = "".join(
        f'<Override PartName="/{own}" ContentType="application/vnd.{own}+xml"/>' for own in added
    )
    content = edited(saved(started()[0]), "[Content_Types].xml", "</Types>", f"{types}</Types>")
    result = parts_of(filled("pptx", zipped(parts_of(content) | added))[0])
    assert all(b">STEP<" in result[own] for own in added)


def test_a_paragraph_turns_for_a_target_written_from_the_right():
    deck, slide = started()
    slide.shapes.title.text = "peace"
    slide.shapes.title.text_frame.paragraphs[0].alignment = PP_ALIGN.LEFT

    def rewrite(segment):
        return Segment(("سلام",)) if segment.text == "peace" else shouted(segment)

    result, _ = filled("pptx", saved(deck), rewrite, ("en", "ar"))
    (new,) = first_slide(result).shapes.title.text_frame.paragraphs
    assert (new.text, new.alignment, new._p.pPr.get("rtl")) == ("سلام", PP_ALIGN.RIGHT, "1")
