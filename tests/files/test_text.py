import gzip

import pytest

from socialrl.files import InputError, read_text, write_atomically
from socialrl.files.text import MOST_BYTES

TEXT = "name: Zoë’s café\nprice: €5\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, newline, pack):
    path = tmp_path / "saved"
    path.write_bytes(pack(TEXT.replace("\n", newline).encode(encoding)))
    assert read_text(path) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", ["", "£", "a€5", "café", "a,b\n£1,£2", "MZ;7,50 €", "CAFÉ”,é"])
def test_short_text_is_not_mistaken_for_another_encoding(tmp_path, encoding, text):
    path = tmp_path / "short"
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"cut short")[:-6], "damaged or incomplete gzip"),
        (b"PK\x03\x04\x00\x00", "binary file"),
        (b"\x81\x8d", "not UTF-8"),
        (b"\xef\xbb\xbfcaf\xe9", "not UTF-8"),
    ],
    ids=["truncated", "zip", "undecodable", "false mark"],
)
def test_unreadable_content_names_the_file_and_the_cause(tmp_path, content, cause):
    path = tmp_path / "odd.yaml"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"odd.yaml: .*{cause}"):
        read_text(path)


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="absent: cannot be read"):
        read_text(tmp_path / "absent")


def test_size_is_limited_before_and_after_unpacking(tmp_path):
    large, packed = tmp_path / "large", tmp_path / "packed"
    with large.open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    packed.write_bytes(gzip.compress(bytes(2**20)) * 1000)
    for path in (large, packed):
        with pytest.raises(InputError, match="limit of 64 MiB"):
            read_text(path)


def test_a_write_replaces_the_file_and_leaves_no_draft(tmp_path):
    path = tmp_path / "new" / "notes.txt"
    write_atomically(path, b"old")
    write_atomically(path, TEXT)
    assert read_text(path) == TEXT
    assert list(path.parent.iterdir()) == [path]


def test_a_failed_write_leaves_no_draft(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="folder: cannot be written"):
        write_atomically(tmp_path / "folder", TEXT)
    assert [entry.name for entry in tmp_path.iterdir()] == ["folder"]
