"""The adviser and the guard over HTTP. It needs nothing from socialrl, so any language would do.

socialrl serve
python examples/api/with_json.py http://127.0.0.1:8000
"""

import json
import sys
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

deal = Path("examples/deals/used-car.yaml").read_text()
talks = [{"me": {"price": 7200}}, {"them": {"price": 9200}}]


def ask(operation: str, **fields: object) -> Any:
    body = json.dumps({"deal": deal, "talks": talks, **fields}).encode()
    headers = {"Content-Type": "application/json"}
    with urlopen(Request(f"{sys.argv[1]}/api/v1/{operation}", body, headers)) as response:
        return json.load(response)


advice = ask("advise")
print(advice["action"], advice["package"]["terms"])

move = {"action": "offer", "terms": {"price": 8800}, "text": "I can do 8,800."}
verdict = ask("guard", move=move)
print(verdict["decision"], verdict["counter"]["terms"])
