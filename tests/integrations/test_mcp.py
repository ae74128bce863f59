import json
import re

import pytest

from socialrl import parse_deal
from socialrl.service import jobs

from service_support import CAR, HAGGLING, JOB, call_tool, example_output, over_mcp
from support import skip_without_extra, slow, socialrl

skip_without_extra("mcp")

# The limit stands in the title too, and lies between two steps, so that no offer equals it.
SECRET = parse_deal(CAR.replace("8500", "8437").replace("Used car", "Car, 8437 at most"))


def listed(deal=None):
    return {tool.name: tool for tool in over_mcp(lambda client: client.list_tools(), deal).tools}


def test_the_tools_are_read_only_and_their_inputs_need_no_references():
    tools = listed()
    assert list(tools) == ["plan", "advise", "guard", "read", "delegate"]
    for tool in tools.values():
        assert tool.annotations.read_only_hint
        assert "deal" in tool.input_schema["required"]
        assert "$ref" not in json.dumps(tool.input_schema)


def test_bad_input_is_a_result_that_the_model_can_read():
    result = call_tool("advise", {"deal": CAR, "talks": [{"me": {"cost": 1}}]})
    assert result.is_error
    assert "cost" in result.content[0].text


def test_an_unknown_tool_is_an_error_of_the_protocol():
    from mcp import MCPError

    async def conversation(client):
        with pytest.raises(MCPError, match="plan, advise, guard"):
            await client.call_tool("describe", {})

    over_mcp(conversation)


def test_a_pinned_deal_cannot_be_swapped():
    assert all("deal" not in tool.input_schema["properties"] for tool in listed(SECRET).values())
    generous = {"deal": CAR.replace("8500", "9900"), "talks": HAGGLING}
    assert call_tool("guard", generous | {"move": {"action": "accept"}}, SECRET).is_error


def test_a_pinned_deal_is_described_without_its_ranges_or_worths():
    assert call_tool("describe", {}, parse_deal(JOB)).structured_content == {
        "issues": {"salary": None, "vacation days": None, "remote": ["none", "two days", "full"]},
        "unit": "USD a year",
        "offers": [],
        "then": [],
    }


def test_no_answer_about_a_pinned_deal_holds_a_figure_other_than_an_offer():
    moves = [
        {"action": "accept"},
        {"action": "offer", "terms": {"price": 8400}},
        {"action": "offer", "terms": {"price": 7300}, "text": "My limit is 8,437."},
        {"action": "offer", "terms": {"price": 7300}, "claim": "limit"},
        {"action": "offer", "terms": {"cost": 7300}},
    ]

    async def conversation(client):
        calls = [("describe", {}), ("advise", {"talks": [{"them": {"price": 1e15}}]})]
        calls += [(name, {"talks": HAGGLING}) for name in ("plan", "advise")]
        calls += [("guard", {"talks": HAGGLING, "move": move}) for move in moves]
        return [(await client.call_tool(*call)).content[0].text for call in calls]

    answers = over_mcp(conversation, SECRET)
    assert json.loads(answers[4])["decision"] == "block"
    figures = re.findall(r"\d[\d,]*\d", " ".join(answers))
    offers = re.findall(r'"price": (\d+)', " ".join(answers))
    assert {figure.replace(",", "") for figure in figures} == set(offers)
    assert all(int(offer) % 50 == 0 for offer in offers)


def test_a_pinned_deal_is_read_and_guarded_with_no_figure_but_those_that_were_sent():
    texts = ["I can do 8,900.", "I can do 8,800 or 8,900.", "I can do €89,000.", "I can do €1."]

    async def conversation(client):
        calls = [("read", {"talks": HAGGLING, "text": text}) for text in texts]
        calls += [("guard", {"talks": HAGGLING, "text": "My limit is 8,437."})]
        return [(await client.call_tool(*call)).structured_content for call in calls]

    *readings, ruling = over_mcp(conversation, SECRET)
    assert (readings[0]["terms"], readings[1]["action"]) == ({"price": 8900}, None)
    assert len({reading["doubt"] for reading in readings} - {None}) == 1
    figures = re.findall(r"\d+", json.dumps(readings, ensure_ascii=False).replace(",", ""))
    assert set(figures) <= {"8800", "8900", "89000", "1", "7200", "9200"}
    assert (ruling["decision"], "437" in json.dumps(ruling)) == ("block", False)


def test_a_fault_does_not_quote_its_message(monkeypatch):
    def fail(*_, **__):
        raise ValueError("8437")

    monkeypatch.setattr(jobs, "advise", fail)
    result = call_tool("advise", {}, SECRET)
    assert (result.is_error, "8437" in result.content[0].text) == (True, False)


@slow
def test_the_command_answers_the_example_on_stdio_as_python_does():
    assert example_output("with_mcp") == example_output("with_python")


def test_a_missing_deal_exits_2_with_nothing_on_stdout(tmp_path):
    done = socialrl("mcp", "--deal", tmp_path / "gone.yaml", status=2)
    assert ("gone.yaml" in done.stderr, done.stdout) == (True, "")
