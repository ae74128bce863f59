import logging
import sys

import pytest

from socialrl.files import InputError
from socialrl.llm import Message, load_model

from fake_server import FakeServer, fails, haggler, says
from support import socialrl

HELLO = [Message("user", "Hello")]


@pytest.mark.parametrize("name", ["qwen3:8b", "org/model:free", "@cf/org/model", "claude@2025"])
def test_a_name_may_hold_colons_slashes_and_at_signs(name):
    with FakeServer(says("Hi")) as server:
        load_model(f"openai:{name}@{server.url}/").reply(HELLO)
    assert (server.bodies[0]["model"], server.paths) == (name, ["/v1/chat/completions"])


def test_an_azure_deployment_gets_its_version_and_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key\n")
    with FakeServer(says("Hi")) as server:
        load_model(f"{server.spec}/deployments/d/chat/completions?api-version=1").reply(HELLO)
    assert server.paths == ["/v1/deployments/d/chat/completions?api-version=1"]
    assert server.headers[0]["api-key"] == "made-up-key"


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("openai:", "names no model"),
        ("gpt", "names no model"),
        ("openai:gpt", "set OPENAI_API_KEY"),
        ("anthropic:claude", "set ANTHROPIC_API_KEY"),
        ("openai:m@127.0.0.1:8000/v1", "MODEL@http://"),
        ("openai:http://127.0.0.1:8000/v1", "MODEL@http://"),
        ("openai:m@ftp://127.0.0.1", "not an http"),
        ("openai:m@http://ada:12/34@127.0.0.1", "^'http://127.0.0.1' is not an http"),
        ("openai:m@http://127.0.0.1:port", "not an http"),
    ],
)
def test_a_bad_spec_is_explained_before_any_request(spec, cause):
    with pytest.raises(InputError, match=cause):
        load_model(spec)


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "llguidance", None)
    with pytest.raises(InputError, match=r'pip install "socialrl\[hf\]"'):
        load_model("hf:any")


@pytest.mark.parametrize(("status", "exit_status"), [(500, 3), (400, 3), (401, 2)])
@pytest.mark.parametrize("user", ["", "ada:pass-SECRET@"])
def test_credentials_reach_the_server_and_nothing_else(
    user, status, exit_status, tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-SECRET")
    caplog.set_level(logging.DEBUG)

    def echo(body):
        return fails(status, f"{server.headers[-1]['Authorization']} {server.paths[-1]}")

    with FakeServer(echo) as server:
        spec = server.spec.replace("://", f"://{user}") + "?key=query-SECRET"
        arguments = "bench", "marketplace", "--limit", 1, "--agent", spec, "--json"
        done = socialrl(*arguments, "--out", tmp_path, status=exit_status)
    sent = server.headers[0]["Authorization"]
    assert sent == ("Basic YWRhOnBhc3MtU0VDUkVU" if user else "Bearer sk-SECRET")
    assert server.paths[0].endswith("key=query-SECRET")
    stored = "".join(file.read_text("latin-1") for file in tmp_path.iterdir())
    assert "***" in done.stderr
    for secret in ("SECRET", sent.split()[1]):
        assert secret not in done.stdout + done.stderr + stored + caplog.text


def test_a_run_resumes_with_a_new_password(tmp_path):
    with FakeServer(fails(401, "Wrong password"), haggler) as server:
        for password, status in (("first", 2), ("second", 0)):
            spec = server.spec.replace("://", f"://ada:{password}@")
            arguments = "bench", "marketplace", "--limit", 1, "--agent", spec, "--out", tmp_path
            done = socialrl(*arguments, status=status)
    assert f"{server.spec} against" in done.stdout
