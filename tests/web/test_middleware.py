from contextlib import closing
from http.client import HTTPConnection

import pytest

from socialrl.web.middleware import MOST_BYTES

from service_support import CAR


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "LOCALHOST", "[::1]:8000"])
def test_loopback_names_are_answered(client, host):
    assert client.get("/openapi.json", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.example", "127.0.0.1.other.example", "localhost@other.example", "192.0.2.7", ""]
)
def test_any_other_host_is_refused(client, host):
    response = client.get("/openapi.json", headers={"Host": host})
    assert response.status_code == 403
    assert "--allow-host" in response.json()["detail"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_another_site_can_neither_read_nor_write(app, client, store, headers):
    id = store.create(CAR).id
    assert client.get(f"/deals/{id}/spar", headers=headers).status_code == 403
    assert client.post(f"/deals/{id}/spar", headers=headers).status_code == 403
    assert not app.state.practices.all(id)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://127.0.0.1", "Sec-Fetch-Site": "same-origin"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_our_own_pages_and_links_to_them_are_let_through(client, headers):
    response = client.get("/docs", headers=headers)
    assert response.status_code == 200
    assert response.headers["cache-control"] == "no-store"
    assert "script-src 'self';" in response.headers["content-security-policy"]


def unfinished_post(server, headers, sent=b""):
    """The status that comes back although the body never ends."""
    with closing(HTTPConnection(server.removeprefix("http://"), timeout=60)) as connection:
        connection.request("POST", "/api/v1/guard", headers=headers)
        connection.send(sent)
        return connection.getresponse().status


def test_a_body_declared_too_large_is_refused_unread(server):
    assert unfinished_post(server, {"Content-Length": str(MOST_BYTES + 1)}) == 413


def test_a_chunked_body_is_refused_as_soon_as_it_passes_the_limit(server):
    chunks = b"10000\r\n%s\r\n" % (b" " * 0x10000) * (MOST_BYTES // 0x10000) + b"1\r\n \r\n"
    assert unfinished_post(server, {"Transfer-Encoding": "chunked"}, chunks) == 413


def test_a_chunked_body_at_the_limit_arrives_whole(server):
    with closing(HTTPConnection(server.removeprefix("http://"), timeout=60)) as connection:
        last = b'{"deal": "car.yaml"}'
        connection.request("POST", "/api/v1/advise", iter([b" " * (MOST_BYTES - len(last)), last]))
        assert b"not its name" in connection.getresponse().read()


@pytest.mark.parametrize(
    "path",
    [
        "/static/..%2fapp.py",
        "/static/%2e%2e/templates/layout.html",
        "/deals/..%2fstore/spar",
        "/deals/%00/spar",
        "/runs/compare?run=..",
    ],
)
def test_a_path_in_a_request_leads_nowhere(client, path):
    assert client.get(path).status_code == 404


def test_a_fault_is_logged_by_its_place_and_not_its_message(app, client, caplog):
    limit = 8437

    @app.get("/faulty")
    def faulty():
        raise ValueError(limit)

    response = client.get("/faulty")
    assert response.status_code == 500
    assert "in faulty" in caplog.text
    assert str(limit) not in caplog.text + response.text
