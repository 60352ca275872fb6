from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_mt.errors import InputError
from hybrid_mt.glossary.files.conflicts import require_no_conflicts
from hybrid_mt.glossary.term import Term

FILE = Term("file", "fichier", file="a.csv", row=2)
OTHER = Term("file", "dossier", file="b.tsv", row=7)


@pytest.mark.parametrize(
    ("second", "demand"),
    [
        (OTHER, "'dossier'"),
        (OTHER._replace(note="on paper"), "'dossier'"),
        (OTHER._replace(concept=1), "'dossier'"),
        (OTHER._replace(target="file", status="keep"), "'file'"),
        (OTHER._replace(target="fichier", status="forbidden"), "never 'fichier'"),
        (OTHER._replace(source="", target="fichier", status="forbidden"), "never 'fichier'"),
    ],
)
def test_a_conflict_names_both_rows_and_the_cure(second, demand):
    with pytest.raises(InputError, match=r"1 conflict: .* Remove one") as error:
        require_no_conflicts([FILE, FILE, second])
    assert f"'file' is 'fichier' (a.csv, line 2) and {demand} (b.tsv, line 7)" in str(error.value)


def test_many_conflicts_are_counted():
    terms = [own._replace(source=f"w{n}") for n in range(1200) for own in (FILE, OTHER)]
    with pytest.raises(InputError, match="1,200 conflicts, of which the first 5") as error:
        require_no_conflicts(terms)
    assert str(error.value).count("a.csv") == 5


def in_conflict(first, second):
    """The rules of docs/glossaries.md, for one pair."""
    opposite = first.target == second.target and (
        [first.status, second.status].count("forbidden") == 1
    )
    in_one_termbase = first.concept and second.concept and first.file == second.file
    if not first.source or not second.source:
        return opposite and not in_one_termbase
    if first.source != second.source or first.part_of_speech != second.part_of_speech:
        return False
    if in_one_termbase and first.concept != second.concept:
        return False
    if not in_one_termbase and len({first.note, second.note} - {""}) == 2:
        return False
    return opposite or (
        first.target != second.target and first.status == second.status == "preferred"
    )


_TERMS = st.builds(
    Term,
    source=st.sampled_from(["a", "a", "a", "A", ""]),
    target=st.sampled_from("xyz"),
    status=st.sampled_from(["preferred", "preferred", "admitted", "forbidden"]),
    part_of_speech=st.sampled_from(["", "", "noun"]),
    note=st.sampled_from(["", "one", "two"]),
    file=st.sampled_from("fg"),
    row=st.just(1),
    concept=st.integers(0, 2),
).map(lambda term: term if term.source else term._replace(status="forbidden"))


@settings(max_examples=500)
@given(st.lists(_TERMS, min_size=2, max_size=5))
def test_it_agrees_with_comparing_all_pairs(terms):
    try:
        require_no_conflicts(terms)
        is_refused = False
    except InputError:
        is_refused = True
    assert is_refused == any(in_conflict(*pair) for pair in combinations(terms, 2))
