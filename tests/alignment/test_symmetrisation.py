from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt import _native
from hybrid_mt.alignment.aligner import SYMMETRISATIONS
from hybrid_mt.corpus.lines import read_lines


def symmetrise(forward, reverse, method):
    def positions(links):
        return [_native.UNALIGNED if link is None else link for link in links]

    return _native.symmetrise(positions(forward), positions(reverse), SYMMETRISATIONS[method])


def parse(line):
    return [tuple(map(int, link.split("-"))) for link in line.split()]


def test_grow_diag_final_and_is_symals(golden):
    names = ["corpus.de", "corpus.en"]
    names += ["align.forward", "align.reverse", "align.grow-diag-final-and"]
    rows = list(zip(*(read_lines(golden / f"{name}.gz") for name in names), strict=True))
    assert len(rows) == 2000
    for source, target, forward, reverse, expected in rows:
        by_target = {j: i for i, j in parse(forward)}
        by_source = dict(parse(reverse))
        assert parse(expected) == symmetrise(
            [by_target.get(j) for j in range(len(target.split()))],
            [by_source.get(i) for i in range(len(source.split()))],
            "grow-diag-final-and",
        )


def test_each_step_adds_its_own_links():
    forward, reverse = [0, 1, None, None, 3, 0], [0, None, None, None]
    assert symmetrise(forward, reverse, "intersection") == [(0, 0)]
    assert symmetrise(forward, reverse, "grow-diag") == [(0, 0), (1, 1)]
    assert symmetrise(forward, reverse, "grow-diag-final-and") == [(0, 0), (1, 1), (3, 4)]
    assert symmetrise(forward, reverse, "grow-diag-final") == [(0, 0), (1, 1), (3, 4), (0, 5)]


@st.composite
def directions(draw):
    lengths = draw(st.tuples(st.integers(1, 7), st.integers(1, 7)))
    return [
        draw(st.lists(st.none() | st.integers(0, other - 1), min_size=own, max_size=own))
        for own, other in (lengths, lengths[::-1])
    ]


@given(directions())
def test_methods_lie_between_intersection_and_union(both):
    links = {method: set(symmetrise(*both, method)) for method in SYMMETRISATIONS}
    forward = {(i, j) for j, i in enumerate(both[0]) if i is not None}
    reverse = {(i, j) for i, j in enumerate(both[1]) if j is not None}
    assert (links["forward"], links["reverse"]) == (forward, reverse)
    assert (links["intersection"], links["union"]) == (forward & reverse, forward | reverse)
    for final in ("grow-diag-final", "grow-diag-final-and"):
        assert links["intersection"] <= links["grow-diag"] <= links[final] <= links["union"]
