"""A model server on 127.0.0.1 that answers as a test tells it to.

    with FakeServer(lambda body: calls("accept")) as server:
        load_agent(server.spec)

An answer is a JSON document, a `Raw` response, or a function from the request's body to either.
Several answers are given in turn, and the last one from then on.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10}


@dataclass
class Raw:
    """With no status, the server hangs up."""

    status: int | None
    text: str = ""
    headers: dict = field(default_factory=dict)


def says(content, *, finish="stop", usage=USAGE, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}}
    return {"choices": [{**choice, "finish_reason": finish}], "usage": usage}


def tool_call(name, arguments):
    return {"id": "1", "type": "function", "function": {"name": name, "arguments": arguments}}


def calls(name, /, **arguments):
    return says(None, finish="tool_calls", tool_calls=[tool_call(name, json.dumps(arguments))])


def calls_in_json(name, /, **arguments):
    return says(json.dumps({"call": {"name": name, "arguments": arguments}}))


def fails(status, message, *, headers=None, **details):
    return Raw(status, json.dumps({"error": {"message": message, **details}}), headers or {})


def tool_names(body):
    return [tool["function"]["name"] for tool in body.get("tools", ())]


def haggler(body):
    """A buyer in the bargaining game, whose bids depend on the request's seed alone."""
    if "offer" not in tool_names(body) or ("accept" in tool_names(body) and body["seed"] % 3 == 0):
        return calls("accept")
    return calls("offer", terms={"price": 1 + body["seed"] % 50}, message="How about this?")


class FakeServer:
    def __init__(self, *answers, recording=True):
        self.answers, self._recording = list(answers), recording
        self.bodies, self.headers, self.paths = [], [], []
        self._lock = threading.Lock()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.answer = self._answer
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.spec = f"openai:fake@{self.url}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *details):
        self._http.shutdown()
        self._http.server_close()

    def _answer(self, path, headers, body):
        with self._lock:
            if self._recording:
                self.bodies.append(body)
                self.headers.append(headers)
                self.paths.append(path)
            answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        answer = answer(body) if callable(answer) else answer
        return answer if isinstance(answer, Raw) else Raw(200, json.dumps(answer))


class _Http(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # tests kill their clients
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.answer(self.path, self.headers, body)
        if answer.status is None:
            self.close_connection = True
            return
        content = answer.text.encode()
        self.send_response(answer.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(content)}
        for name, value in (headers | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *details):
        pass
