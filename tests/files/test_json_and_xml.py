import pytest
from pydantic import BaseModel

from socialrl.files import InputError, Number, read_json, read_json_lines, read_xml


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "saved"
        path.write_text(text, encoding="utf-8")
        return path

    return save


class Offer(BaseModel):
    price: Number


def test_json(saved):
    assert read_json(saved('\n{\n "price": 8.125\n}\n')).validate(Offer).price == 8.125


def test_json_lines_know_their_line(saved):
    first, second = read_json_lines(saved('{"price": 5}\n\n{"price": true}\n'))
    assert first.validate(Offer).price == 5
    with pytest.raises(InputError, match="saved:3: price: should be a valid number, not True"):
        second.validate(Offer)


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_json, '{\n"a": }', ":2: is not valid JSON: .* column 6"),
        (read_json, '{"a": 1, "a": 2}', ":1: .*'a' twice"),
        (read_json, "[NaN]", ":1: .*NaN"),
        (read_json, "1\n2", ":2: expected only one"),
        (read_json, " \n", ": is empty"),
        (read_json, "[" * 65 + "]" * 65, ":1: .*64 levels"),
        (read_json, "[" * 100_000, ":1: .*64 levels"),
        (read_json_lines, '{}\n{"cut": "sho', ":2: is not valid JSON"),
        (read_xml, "\n<a>\n<b></a>", ":3: is not valid XML: mismatched tag"),
        (read_xml, "", ":1: is not valid XML"),
        (read_xml, "<a>" * 100_000, ": .*64 levels"),
        (read_xml, '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', ": declares XML entities"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_mistakes_name_the_place_and_the_cause(saved, read, text, message):
    with pytest.raises(InputError, match=f"saved{message}"):
        read(saved(text))


def test_xml_survives_a_declaration_that_no_longer_fits(saved):
    root = read_xml(saved('\n<?xml version="1.0" encoding="UTF-16"?><a name="café"><b/></a>'))
    assert root.attrib == {"name": "café"}


def test_half_an_emoji_becomes_the_replacement_character(saved):
    path = saved(r'["a\ud83d", "\uDE00", "\ud83d\uDE00", "\\ud83d", "\ud83d\ud83d\ude00"]')
    assert read_json(path).data == ["a\ufffd", "\ufffd", "😀", r"\ud83d", "\ufffd😀"]
