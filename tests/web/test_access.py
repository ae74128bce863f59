"""Nothing here listens: `Access` is only told where the server would."""

import pytest
from fastapi.testclient import TestClient

from socialrl.files import InputError
from socialrl.web import server
from socialrl.web.access import Access
from socialrl.web.app import create_app

from service_support import CAR
from support import socialrl

TOKEN = "a-token-of-some-length"


@pytest.fixture
def app(tmp_path, workers):
    return create_app(tmp_path / "data", access=Access(token=TOKEN), workers=workers)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "deals.example"])
def test_beyond_loopback_a_token_is_required(host):
    with pytest.raises(InputError, match="a token is required"):
        Access(host)
    assert Access(host, token=TOKEN).is_token(TOKEN)


def test_a_proxy_in_front_of_loopback_needs_a_token_too():
    with pytest.raises(InputError, match="a token is required"):
        Access(names=("deals.example",))


@pytest.mark.parametrize("token", ["", "short", "with a space in the middle", "é" * 20])
def test_a_weak_or_unsendable_token_is_refused(token):
    with pytest.raises(InputError, match="16 to 512"):
        Access(token=token)


def test_serve_asks_for_a_token_before_it_listens_or_writes(tmp_path, monkeypatch):
    monkeypatch.delenv("SOCIALRL_TOKEN", raising=False)
    monkeypatch.setattr(server, "listen", lambda *_: pytest.fail("it tried to listen"))
    done = socialrl("serve", "--host", "0.0.0.0", "--data", tmp_path / "data", status=2)
    assert "SOCIALRL_TOKEN" in done.stderr
    assert not (tmp_path / "data").exists()


def test_an_exposed_server_answers_to_addresses_and_its_own_names_only():
    access = Access("0.0.0.0", ("Deals.Example",), TOKEN)
    assert all(map(access.answers_to, ["192.0.2.7:8000", "deals.example:443", "localhost"]))
    assert not any(map(access.answers_to, ["other.example", "deals.example.other.example", ""]))
    assert TOKEN not in repr(access)


def test_without_the_token_no_page_or_operation_answers(client, store):
    id = store.create(CAR).id
    pages = [
        "/",
        f"/deals/{id}",
        f"/deals/{id}/spar",
        "/runs",
        "/docs",
        "/openapi.json",
        "/nowhere",
    ]
    for response in (*map(client.get, pages), client.post("/api/v1/guard")):
        assert response.status_code == 401
        assert "Used car" not in response.text


@pytest.mark.parametrize(
    ("header", "status"),
    [(f"Bearer {TOKEN}", 200), (f"bearer {TOKEN}", 200), (f"Bearer {TOKEN}x", 401), (TOKEN, 401)],
)
def test_a_program_sends_the_token_as_a_bearer(client, header, status):
    assert client.get("/openapi.json", headers={"Authorization": header}).status_code == status


def test_a_browser_signs_in_for_a_cookie_that_is_not_the_token(client):
    assert client.post("/sign-in", data={"token": "wrong"}).status_code == 401
    response = client.post("/sign-in", data={"token": TOKEN, "then": "/docs"})
    assert (response.status_code, response.url.path) == (200, "/docs")
    cookie = response.history[0].headers["set-cookie"]
    assert ("HttpOnly" in cookie, TOKEN in cookie) == (True, False)


def test_signing_out_ends_the_browsers_session(client):
    assert "Sign out" not in client.get("/").text
    assert "Sign out" in client.post("/sign-in", data={"token": TOKEN}).text
    assert client.post("/sign-out").status_code == client.get("/docs").status_code == 401


def test_a_new_token_ends_every_session(client, tmp_path, workers):
    client.post("/sign-in", data={"token": TOKEN}, follow_redirects=False)
    renewed = create_app(tmp_path / "data", access=Access(token=TOKEN[::-1]), workers=workers)
    later = TestClient(renewed, base_url="http://127.0.0.1", cookies=client.cookies)
    assert (client.get("/docs").status_code, later.get("/docs").status_code) == (200, 401)


@pytest.mark.parametrize("then", ["//other.example", "https://other.example", "/\\other.example"])
def test_signing_in_never_leads_to_another_site(client, then):
    response = client.post("/sign-in", data={"token": TOKEN, "then": then}, follow_redirects=False)
    assert response.headers["location"] == "/"
