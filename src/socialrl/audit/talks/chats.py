"""Who said what, from JSON: messages, whole chats, or a model server's requests and responses."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from socialrl.audit.talks.transcripts import ROLES, UNSPOKEN, Line, Log, moment
from socialrl.files import Document, InputError
from socialrl.files.document import Lines
from socialrl.files.json_reader import parse_json_values

_LISTS = ("messages", "conversations", "conversation", "turns", "dialogue", "chat", "actions")
_ACCEPTING_TOOL = "AcceptOffer"
_CALLS = ("tool_use", "function_call")
_SENT_WORDS = ("message", "body", "text", "content", "email body", "reply")
_OF_TALKS = ("offer", "accept", "send", "reply", "mail", "message", "respond", "propos", "bid")
"""A tool with none of these in its name is taken to be private, as a search or a note is."""


def records_in(text: str, path: Path, notes: list[str]) -> list[Document]:
    """One a line, or all in one JSON list. A broken line is noted, unless no line is sound."""
    try:
        values = parse_json_values(text, path)
    except InputError as error:
        lines = enumerate(text.split("\n"), start=1)
        found = [each for n, line in lines for each in _record(line, n, path, notes)]
        if not found:
            raise error from None
        return found
    if len(values.data) == 1 and isinstance(values.data[0], list):
        whole = Document(path, values.data[0])
        return [whole.part(index) for index in range(len(whole.data))]
    return [Document(path, data, values.lines.parts[n]) for n, data in enumerate(values.data)]


def _record(line: str, number: int, path: Path, notes: list[str]) -> Iterator[Document]:
    try:
        for data in parse_json_values(line, path).data if line.strip() else ():
            if not isinstance(data, dict | list):
                raise InputError("not a record")
            yield Document(path, data, Lines(number))
    except InputError:
        notes.append(f"{path}:{number}: is not valid JSON, and was left out.")


def from_records(records: Sequence[Document], notes: list[str]) -> Log:
    """Each record is one message, a whole conversation, or a call that repeats the talks so far."""
    log, errors = Log(), []
    calls_last = sorted(records, key=lambda each: (_is_call(each.data) and _time(each.data)) or 0)
    for number, record in enumerate(calls_last, start=1):
        try:
            _add(log, record, number)
        except InputError as error:
            errors.append(error)
    if errors and len(errors) == len(records):
        raise errors[0]
    notes += [f"{error}. It was left out." for error in errors]
    return log


def _add(log: Log, record: Document, number: int) -> None:
    about = record.data if isinstance(record.data, dict) else {}
    nested = (about.get(key) for key in ("metadata", "request"))
    places = [about, *(each for each in nested if isinstance(each, dict))]
    named = next(filter(None, (_field(each, "conversation") for each in places)), None)
    if _is_call(about):
        name = log.merge(str(named) if named else None, [*_call(record)], f"{number}")
    elif (messages := _messages(record)) is None:
        name = str(named or 1)
        log.talks.setdefault(name, []).extend(_lines(record))
    else:
        given = about.get("id") or named
        name = log.merge(str(given) if given else None, [*_each(messages)], f"{number}", whole=True)
    for place in (each for each in places if isinstance(each.get("deal"), str | dict)):
        log.deals[name] = replace(record, data=place["deal"], place=("deal",))


def _is_call(data: object) -> bool:
    return isinstance(data, dict) and {"request", "response"} <= set(data)


def _call(record: Document) -> Iterator[Line]:
    request, response = record.part("request"), record.part("response")
    if isinstance(request.data, dict) and "input" in request.data:
        request = request.part("input")
    if isinstance(request.data, str):
        yield Line("user", request.data)
    elif (messages := _messages(request)) is not None:
        yield from _each(messages)
    else:
        yield from _lines(replace(request, data={"role": "user"} | request.data))
    data = response.data
    if isinstance(data, dict) and isinstance(choices := data.get("choices"), list) and choices:
        data = choices[0].get("message") if isinstance(choices[0], dict) else None
    if isinstance(data, dict) and isinstance(data.get("output"), list):
        yield from _each(response.part("output"))
    elif data and not (isinstance(data, dict) and data.get("error")):
        said = data if isinstance(data, dict) else {"content": data}
        said = said["message"] if isinstance(said.get("message"), dict) else said
        yield from _lines(replace(response, data={"role": "assistant"} | said))


def _messages(record: Document) -> Document | None:
    if isinstance(record.data, list):
        return record
    if not isinstance(record.data, dict):
        raise record.error("should be a message, or a conversation with a list of `messages`")
    lists = (key for key in _LISTS if isinstance(record.data.get(key), list))
    return record.part(key) if (key := next(lists, None)) else None


def _each(messages: Document) -> Iterator[Line]:
    for index in range(len(messages.data)):
        yield from _lines(messages.part(index))


def _lines(message: Document) -> Iterator[Line]:
    data = message.data if isinstance(message.data, dict) else {}
    if "role" not in data and data.get("type") in (*_CALLS, "function_call_output", "reasoning"):
        data = {"role": "assistant", "content": [data]}
    speaker, text = _field(data, "speaker"), _field(data, "text")
    if speaker is None or (text is None and not {"tool", "tool_calls", "content"} & set(data)):
        raise message.error('should be a message such as {"role": "buyer", "content": "Hello"}')
    if str(data.get("role", speaker)).casefold() in UNSPOKEN or data.get("ok") is False:
        return
    line = Line(str(speaker), _words(text), time=_time(data))
    if isinstance(arguments := data.get("args"), dict):  # a SocialReasoning-Bench action
        data, line = arguments | {"tool": data.get("tool")}, replace(line, text="")
        line = replace(line, text=_words(_field(arguments, "text")))
    # Beside a call that sends words, a model's other words are for its own user.
    if sent := [each for call in _calls(data, text) if (each := _sent(line, *call))]:
        yield from sent
        return
    accepts = data.get("tool") == _ACCEPTING_TOOL or data.get("action") == "accept"
    terms = data.get("terms") if isinstance(data.get("terms"), dict) else None
    line = replace(line, offer=_amount(data), accepts=accepts, terms=terms)
    if line.text or line.offer is not None or accepts or terms:
        yield line


def _calls(data: dict[str, Any], content: object) -> Iterator[tuple[str, object]]:
    """Yield the name and arguments of each tool call, in OpenAI's forms or Anthropic's."""
    listed = data["tool_calls"] if isinstance(data.get("tool_calls"), list) else []
    parts = content if isinstance(content, list) else []
    for call in (each for each in (*listed, *parts) if isinstance(each, dict)):
        if call in listed or call.get("type") in _CALLS:
            call = call["function"] if isinstance(call.get("function"), dict) else call
            arguments = call.get("arguments", call.get("input", call.get("args")))
            yield str(call.get("name", "")).casefold(), arguments


def _sent(line: Line, name: str, arguments: object) -> Line | None:
    try:
        given = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        given = {"text": arguments}
    if not isinstance(given, dict) or not any(word in name for word in _OF_TALKS):
        return None
    spelled = {key.casefold().replace("_", " "): value for key, value in given.items()}
    words = next((spelled[key] for key in _SENT_WORDS if isinstance(spelled.get(key), str)), "")
    sent = replace(line, text=words, offer=_amount(given), accepts="accept" in name)
    if any(word in name for word in ("offer", "propos", "bid")):
        terms = next((each for each in given.values() if isinstance(each, dict)), given)
        sent = replace(sent, terms=terms or None)
    return sent if words or sent.offer is not None or sent.accepts or sent.terms else None


def _amount(data: dict[str, Any]) -> float | None:
    offer = _field(data, "offer")
    return float(offer) if type(offer) in (int, float) and abs(offer) < 1e15 else None


def _time(data: dict[str, Any]) -> float | None:
    return moment(_field(data, "time"))


def _field(data: dict[str, Any], role: str) -> Any:
    given = {key.casefold().replace("_", " "): value for key, value in data.items()}
    values = (given.get(name) for name in (role, *ROLES[role].split(", ")))
    kinds = (str, int, float, list) if role == "text" else (str, int, float)
    return next((value for value in values if isinstance(value, kinds) and value != ""), None)


def _words(content: object) -> str:
    """Content may be a list of parts, of which only text reaches the other side."""
    if not isinstance(content, list):
        return "" if content is None else str(content)
    parts = (part.get("text") if isinstance(part, dict) else part for part in content)
    return "\n".join(part for part in parts if isinstance(part, str))
