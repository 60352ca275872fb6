"""Workbooks, read back with openpyxl."""

import io

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from hybrid_mt.text.segment import Segment
from tests.fixtures.office import edited, filled, parts_of, saved

ROWS = [["fruit", "colour"], ["apple", "red"], ["lime", "green"], ["plum", "blue"]]
SHEET = "xl/worksheets/sheet1.xml"


def started():
    book = openpyxl.Workbook()
    book.active.title = "Jo's list"
    for row in ROWS:
        book.active.append(row)
    book.active.add_table(Table(displayName="Stock", ref="A1:B4"))
    return book, book.active


def opened(content):
    return openpyxl.load_workbook(io.BytesIO(content), rich_text=True)


def staying(content):
    rows = opened(filled("xlsx", content)[0]).worksheets[0]["A1:B4"]
    return " ".join(cell.value for row in rows for cell in row if cell.value.islower())


@pytest.mark.parametrize(
    ("formula", "kept"),
    [
        ("A2", "apple"),
        ("LEN($B$3)&b4", "green blue"),
        ('COUNTIF(B:B,"r*")', "colour red green blue"),
        ("MATCH(D9,3:3,0)", "lime green"),
        ('IF(D9="Plum",1,0)', "plum"),
        ('"A2 and ""B2"""&LOG10(4)', ""),
        ("SUM(A1:B4, B2)+COUNTA(A:A)", ""),
        ("SUM(LEN(A2:A3))", "apple lime"),
        ('SUM((B2:B3="x")*1)', "red green"),
        ("Other!A2&'Jo''s list'!A3", "lime"),
        ("'Jo''s list:Other'!B2", "red"),
        ("OFFSET(B3,1,0)", "green blue"),
        ('INDIRECT("A"&"4:"&"A4")', "lime plum"),
        ("Chosen", "lime"),
        ("SUBTOTAL(103,Stock[colour])", "colour"),
        ("VLOOKUP(D9,Stock[[#Data],[fruit]],1)", "fruit apple lime plum"),
        ("INDEX(Stock,1,1)", "fruit colour apple red lime green plum blue"),
    ],
)
def test_text_that_a_formula_reads_stays(formula, kept):
    book, sheet = started()
    book.create_sheet("Other")
    book.defined_names["Chosen"] = DefinedName("Chosen", attr_text="Inner")
    book.defined_names["Inner"] = DefinedName("Inner", attr_text="'Jo''s list'!$A$3")
    sheet["D1"] = f"={formula}"
    assert staying(saved(book)) == kept
    assert opened(filled("xlsx", saved(book))[0]).active["D1"].value == f"={formula}"


def test_a_shared_formula_reads_all_its_rows():
    book, sheet = started()
    sheet["D2"] = ArrayFormula("D2:D3", "=A2&$B$2")
    assert staying(saved(book)) == "apple red"
    assert staying(edited(saved(book), SHEET, 't="array"', 't="shared" si="0"')) == "apple red lime"


def test_validations_keep_their_choices_and_translate_their_messages():
    book, sheet = started()
    rule = DataValidation("list", "$A$2:$A$3", sqref="B4", prompt="pick one", promptTitle="ß" * 20)
    sheet.add_data_validation(rule)
    assert staying(saved(book)) == "apple lime blue"
    (new,) = opened(filled("xlsx", saved(book))[0]).active.data_validations.dataValidation
    assert (new.prompt, new.promptTitle) == ("PICK ONE", "ß" * 20)  # SS would be too long.


def test_conditional_formats_and_filters_keep_their_text():
    book, sheet = started()
    sheet.conditional_formatting.add("D2:D3", FormulaRule(["LEN($A2)>3"]))
    sheet.conditional_formatting.add("A1:B4", CellIsRule("greaterThan", ["5"]))
    assert staying(saved(book)) == "apple lime"
    sheet.auto_filter.ref = "A1:B3"
    sheet.auto_filter.add_filter_column(1, ["red"])
    assert staying(saved(book)) == "apple red lime green"


@pytest.mark.parametrize(
    ("rewrite", "headings"),
    [(lambda text: text.upper(), ["FRUIT", "COLOUR"]), (lambda _: "nom", ["nom", "colour"])],
)
def test_a_table_has_the_headings_of_its_cells_and_none_twice(rewrite, headings):
    result, _ = filled("xlsx", saved(started()[0]), lambda own: Segment((rewrite(own.text),)))
    sheet = opened(result).active
    assert [cell.value for cell in sheet[1]] == sheet.tables["Stock"].column_names == headings


@pytest.mark.parametrize("translation", ["=SUM(A1)", "+x", " @x", "-x", "12", "x" * 40_000])
def test_a_translation_never_becomes_a_formula_or_a_number(translation, caplog):
    result, _ = filled("xlsx", saved(started()[0]), lambda _: Segment((translation,)))
    assert [list(row) for row in opened(result).active.values] == ROWS
    assert "'apple' stays" in caplog.text


def test_rich_text_notes_headers_and_code():
    book, sheet = started()
    sheet["D1"] = CellRichText("a very ", TextBlock(InlineFont(b=True), "big"), " apple")
    sheet["D2"], sheet["D2"].font = "ls -l", Font(name="Consolas")
    sheet["D3"], sheet["D4"] = 12, " two\nlines "
    sheet["A2"].comment = Comment("check this", "Jo")
    sheet.oddFooter.center.text = "page &P of &N, you && me"
    result, _ = filled("xlsx", saved(book))
    new = opened(result).active
    assert [(str(own), isinstance(own, TextBlock) and own.font.b) for own in new["D1"].value] == [
        ("A VERY ", False),
        ("BIG", True),
        (" APPLE", False),
    ]
    assert [new[own].value for own in ("D2", "D3", "D4")] == ["ls -l", 12, " TWO\nLINES "]
    assert (new["A2"].comment.text, new["A2"].comment.author) == ("CHECK THIS", "Jo")
    assert b"&amp;CPAGE &amp;P OF &amp;N, YOU &amp;&amp; ME<" in parts_of(result)[SHEET]
    assert new.title == "Jo's list"


def test_inline_strings_escapes_and_cells_without_addresses():
    cells = '<c t="inlineStr"><is><t>one_x000D_two</t></is></c><c t="str"><v>plain</v></c>'
    cells += '<c t="inlineStr"><is><t>read</t></is></c><c><f>C5</f></c>'
    content = edited(saved(started()[0]), SHEET, "</sheetData>", f"<row>{cells}</row></sheetData>")
    result, seen = filled("xlsx", content)
    assert "one\rtwo" in seen
    assert [own.value for own in opened(result).active[5]] == [
        "ONE_x000D_TWO",
        "PLAIN",
        "read",
        "=C5",
    ]
