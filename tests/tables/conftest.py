import pytest
from xopen import xopen


@pytest.fixture(scope="session")
def read_table():
    """Parses a Moses table as {(source, target): (scores, links, counts)}, in file order."""

    def read(path):
        table = {}
        with xopen(path, "rb") as lines:
            for line in lines:
                columns = [column.strip(" \n") for column in line.decode().split("|||")]
                source, target, scores, links, counts = [*columns, "", ""][:5]
                assert (source, target) not in table
                table[source, target] = ([float(x) for x in scores.split()], links, counts)
        return table

    return read


@pytest.fixture(scope="session")
def assert_same_table():
    """The same pairs in the same order, with the same links and counts, and close scores."""

    def check(table, expected, relative=2e-5):
        assert list(table) == list(expected)
        for pair, (scores, *rest) in expected.items():
            found, *found_rest = table[pair]
            assert found_rest == rest, pair
            for value, score in zip(found, scores, strict=True):
                assert abs(value - score) <= relative * score, pair

    return check


@pytest.fixture(scope="session")
def write_corpus():
    """Writes (source, target, links) lines to a folder, and returns the three paths."""

    def write(folder, pairs):
        paths = [folder / f"corpus.{side}" for side in ("de", "en", "links")]
        for side, path in enumerate(paths):
            path.write_bytes("".join(f"{pair[side]}\n" for pair in pairs).encode())
        return paths

    return write
