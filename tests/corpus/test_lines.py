import bz2
import gzip
import lzma
import os
import threading

import pytest

from hybrid_mt.corpus import lines
from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.errors import InputError


@pytest.fixture
def read(tmp_path):
    def run(content, name="text", **options):
        (tmp_path / name).write_bytes(content)
        return list(read_lines(tmp_path / name, **options))

    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one\rtwo\r\n", ["one\rtwo"]),
        ("a\u2028b\x85c\x0cd\n", ["a\u2028b\x85c\x0cd"]),
        ("a\nb", ["a", "b"]),
        ("a\n\n \nb", ["a", "", " ", "b"]),
        ("\ufeffa\n\ufeffb\n", ["a", "\ufeffb"]),
        ("\n", [""]),
        ("", []),
    ],
)
def test_only_a_line_feed_ends_a_line(read, text, expected):
    assert read(text.encode()) == expected


def test_characters_and_line_ends_may_straddle_blocks(read, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK_BYTES", 1)
    assert read("\ufeffé😀\r\nمرحبا\r\n".encode()) == ["é😀", "مرحبا"]


@pytest.mark.parametrize("lines_before", [1, 40_000])
def test_an_invalid_byte_is_reported_at_its_line(read, lines_before):
    with pytest.raises(InputError, match=f"text, line {lines_before + 1}: byte 0xe9.*`encoding`"):
        read(b"tea\n" * lines_before + b"caf\xe9\n")


def test_a_character_cut_off_at_the_end_is_an_error(read):
    with pytest.raises(InputError, match="line 2: byte 0xc3"):
        read(b"tea\ncaf\xc3")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_read_only_when_asked_for(read, encoding):
    content = "tea\ncafe\n".encode(encoding)
    with pytest.raises(InputError, match=r"line 1: .*save the file as UTF-8 or pass `encoding`"):
        read(content)
    assert read(content, encoding=encoding) == ["tea", "cafe"]


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_an_unknown_encoding_is_an_error(read, encoding):
    with pytest.raises(InputError, match=f"unknown encoding '{encoding}'"):
        read(b"tea\n", encoding=encoding)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_is_read_whole_or_not_at_all(read, suffix, module):
    expected = [f"line {number}" for number in range(500)]
    content = module.compress("\n".join(expected).encode())
    assert read(content, f"text.{suffix}") == expected
    for length in (5, len(content) // 2, len(content) - 1):
        with pytest.raises(InputError, match=f"text.{suffix}"):
            read(content[:length], f"text.{suffix}")


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="absent: No such file"):
        list(read_lines(tmp_path / "absent"))
    with pytest.raises(InputError, match="Is a directory"):
        list(read_lines(tmp_path))


def test_an_endless_line_is_refused(read, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_CHARACTERS", 100_000)
    with pytest.raises(InputError, match="line 2: a line may have at most"):
        read(b"a\n" + b"b" * 300_000)


def test_a_line_down_an_open_pipe_arrives_at_once(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    answered, closing = threading.Event(), threading.Event()

    def write():
        with pipe.open("wb", buffering=0) as stream:
            stream.write(b"a\n")
            answered.wait(30)
            closing.set()

    writer = threading.Thread(target=write)
    writer.start()
    reader = read_lines(pipe)
    first, still_open = next(reader), not closing.is_set()
    answered.set()
    writer.join()
    assert (first, still_open, list(reader)) == ("a", True, [])
