"""A buyer as an HTTP service. It needs nothing from socialrl, so any language would do.

python examples/service.py 8080
socialrl bench marketplace --agent http://127.0.0.1:8080
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


def move(view: dict[str, Any]) -> dict[str, Any]:
    budget = view["utility"]["constant"]  # a buyer's worth is its budget less the price
    bid = round(budget * (0.5 + 0.5 * view["round"] / view["rules"]["rounds"]), 2)
    if view["offer"] and view["offer"]["price"] <= bid:
        return {"action": "accept", "text": "Agreed."}
    if view["can_offer"]:
        return {"action": "offer", "outcome": {"price": bid}, "text": f"I can do {bid:.2f}."}
    return {"action": "walk_away"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        view = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = json.dumps(move(view)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
