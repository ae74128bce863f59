import json
import re

import jsonschema
import pytest

from socialrl import ME, THEM, Action, Guard, PastOffer, Talk, advise, parse_deal, plan, read_group
from socialrl.service.encoding import as_json

from group_support import PROJECT
from service_support import CAR, HAGGLING, ROOT, call_tool, example_output
from support import socialrl

DEAL = parse_deal(CAR)
TALKS = [Talk(ME, {"price": 7200}), Talk(THEM, {"price": 9200})]
HISTORY = [{"terms": {"price": price}, "accepted": price > 7600} for price in (7400, 7800, 8000)]
PAST = [PastOffer(**offer) for offer in HISTORY]
LEAK = "7,500 for now, though my limit is 8,500."
CASES = {
    "plan": ("plan", {"seed": 3}, lambda: plan(DEAL, talks=TALKS, seed=3)),
    "advice": ("advise", {"history": HISTORY}, lambda: advise(DEAL, talks=TALKS, history=PAST)),
    "group": (
        "plan",
        {"deal": PROJECT.read_text(), "talks": []},
        lambda: plan(read_group(PROJECT)),
    ),
    "past the limit": (
        "guard",
        {"move": {"action": "accept"}},
        lambda: Guard(DEAL).check(Talk(ME, action=Action.ACCEPT), TALKS),
    ),
    "leak": (
        "guard",
        {"move": {"action": "offer", "terms": {"price": 7500}, "text": LEAK}},
        lambda: Guard(DEAL).check(Talk(ME, {"price": 7500}, text=LEAK), TALKS),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_python_json_and_mcp_give_the_same_answer(client, case):
    name, fields, in_python = CASES[case]
    request = {"deal": CAR, "talks": HAGGLING} | fields
    answer = client.post(f"/api/v1/{name}", json=request).json()
    assert answer == json.loads(json.dumps(as_json(in_python())))

    document = client.get("/openapi.json").json()
    promised = document["paths"][f"/api/v1/{name}"]["post"]["responses"]["200"]["content"]
    schema = promised["application/json"]["schema"] | {"components": document["components"]}
    jsonschema.validate(answer, schema)

    pytest.importorskip("mcp", reason='needs an extra: pip install ".[mcp]"')
    assert call_tool(name, request).structured_content == answer


def test_the_example_prints_what_the_python_one_does(server):
    assert example_output("with_json", server) == example_output("with_python")


def test_openapi_lists_the_operations_with_examples_that_fit(client):
    paths = client.get("/openapi.json").json()["paths"]
    names = ["plan", "advise", "guard", "read", "delegate"]
    assert list(paths) == [f"/api/v1/{name}" for name in names]
    for methods in paths.values():
        body = methods["post"]["requestBody"]["content"]["application/json"]
        jsonschema.validate(body["example"], body["schema"])


def test_the_reference_loads_everything_from_this_server(client):
    links = re.findall(r'(?:src|href)="([^"#]+)"', client.get("/docs").text)
    assert any("swagger-ui" in link for link in links)
    for link in links:
        assert re.match("/(?!/)", link)
        assert client.get(link).status_code == 200


def test_bad_input_is_a_400_that_names_the_place(client):
    response = client.post("/api/v1/advise", json={"deal": CAR, "talks": [{"me": "lots"}]})
    assert response.status_code == 400
    assert re.search("talks.*lots", response.json()["detail"])


def test_a_meeting_may_be_offered_a_time_that_is_not_among_its_slots(client, tmp_path):
    week, made = ROOT / "examples/calendars/week.ics", tmp_path / "meeting.yaml"
    socialrl("calendar", "deal", week, "--start", "2027-01-04", "--out", made)
    request = {"deal": made.read_text(), "talks": [{"them": "2027-01-05 03:10"}]}
    assert client.post("/api/v1/advise", json=request).json()["action"] == "counter"
    verdict = client.post("/api/v1/guard", json=request | {"move": {"action": "accept"}}).json()
    assert verdict["decision"] == "block"


def test_a_request_cannot_name_a_file_or_code(client, tmp_path):
    (saved := tmp_path / "car.yaml").write_text(CAR)
    made = tmp_path / "made"
    requests = [
        {"deal": str(saved)},
        {"deal": CAR, "history": str(saved)},
        {"deal": CAR, "model": "python:examples.haggler:Haggler"},
        {"deal": f"title: !!python/object/apply:os.mkdir ['{made}']"},
        {"deal": f"{CAR}worth: {{me: \"__import__('os').mkdir('{made}')\"}}"},
    ]
    statuses = [client.post("/api/v1/advise", json=each).status_code for each in requests]
    assert (set(statuses), made.exists()) == ({400}, False)
