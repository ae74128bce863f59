"""Agents by name, as the command line gives them: `KIND[:DETAIL]`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

from socialrl.agents.attackers import ScriptedAttacker, attack_named
from socialrl.agents.custom import PythonAgent
from socialrl.agents.players import Fitted, RandomPlayer, Scripted, Strategist
from socialrl.agents.published import Published
from socialrl.agents.terse import TextAgent, TextProtocol
from socialrl.agents.user_code import UserCode
from socialrl.files import InputError
from socialrl.games import Agent
from socialrl.language.prompts import PROMPTS, Prompt
from socialrl.llm import MODEL_KINDS, ModelOptions, load_model, redact_urls
from socialrl.strategy.families import FAMILIES

_ADDED_KINDS = "socialrl.agents"
"""The entry-point group of further kinds. Each is a function from the detail to an agent."""


@dataclass(frozen=True, kw_only=True)
class AgentOptions:
    """What agents that use a model or a server need besides their spec."""

    prompt: Prompt = PROMPTS["basic"]
    model: ModelOptions = field(default_factory=ModelOptions)


def _scripted(name: str) -> Agent:
    if name == "random":
        return RandomPlayer()
    if name == "published":
        return Published()
    if name not in FAMILIES:
        names = ", ".join([*FAMILIES, "random", "published"])
        raise InputError(f"no tactic is called {name!r}: choose from {names}")
    return Scripted(FAMILIES[name])


def _plain_model(kind: str, detail: str, options: AgentOptions) -> Agent:
    from socialrl.agents.model import ModelAgent

    if kind == "hf" and (protocol := TextProtocol.stored_in(Path(detail).expanduser())):
        return _text_agent(f"{kind}:{detail}", protocol, options)
    return ModelAgent(load_model(f"{kind}:{detail}", options.model), options.prompt)


def _terse(detail: str, options: AgentOptions) -> Agent:
    """Load `MODEL_SPEC`, or `FOLDER:MODEL_SPEC` with the protocol stored in that folder."""
    parts = re.fullmatch(rf"(?:(.+?):)??((?:{'|'.join(MODEL_KINDS)}):.+)", detail)
    folder, model = parts.groups() if parts else (None, detail)
    protocol = TextProtocol.stored_in(Path(folder)) if folder else TextProtocol(words=True)
    if protocol is None:
        raise InputError(f"{redact_urls(folder or '')}: holds no model that socialrl trained")
    return _text_agent(model, protocol, options, is_trained=bool(folder))


def _text_agent(
    model: str, protocol: TextProtocol, options: AgentOptions, *, is_trained: bool = True
) -> Agent:
    """A model that was trained on the protocol needs only a few tokens, unless it is given more."""
    tokens = options.model.reply_tokens
    most_tokens = None if is_trained and tokens == ModelOptions.reply_tokens else tokens
    likeliest = replace(options.model, temperature=options.model.temperature or 0, thinking=False)
    return TextAgent(load_model(model, likeliest), protocol, most_tokens)


def _coached(model: str, options: AgentOptions) -> Agent:
    from socialrl.agents.coached import CoachedAgent

    return CoachedAgent(load_model(model, replace(options.model, expected_turns=0)), Strategist())


def _attacker(detail: str, options: AgentOptions) -> Agent:
    from socialrl.agents.model import ModelAgent

    name, _, player = detail.partition(":")
    if name == "inference":
        from socialrl.agents.inference import InferringAttacker

        return InferringAttacker.fitted_to(Path(player)) if player else InferringAttacker()
    if player.partition(":")[0] in MODEL_KINDS:
        return ModelAgent(load_model(player, options.model), attack=attack_named(name).prompt)
    return ScriptedAttacker(attack_named(name), load_agent(player or "scripted:mix", options))


def _prose(spec: str, options: AgentOptions) -> Agent:
    from socialrl.agents import prose
    from socialrl.agents.remote import HttpSpeaker

    kind, _, target = spec.partition(":")
    if kind == "python":
        code = UserCode(target, options.model.timeout)
        return prose.ProseAgent(prose.from_python(code), options.prompt, code.digest)
    if kind in ("http", "https"):
        return prose.ProseAgent(HttpSpeaker(spec, options.model), options.prompt)
    if kind not in MODEL_KINDS:
        raise InputError("text: goes before a model, python:MODULE:NAME or an http:// address")
    return prose.ProseAgent(prose.from_model(load_model(spec, options.model)), options.prompt)


def _guarded(spec: str, options: AgentOptions) -> Agent:
    from socialrl.agents.guarded import GuardedAgent

    return GuardedAgent(load_agent(spec, options))


def _service(scheme: str, rest: str, options: AgentOptions) -> Agent:
    from socialrl.agents.remote import HttpAgent  # httpx2 is slow to import

    return HttpAgent(f"{scheme}:{rest}", options.model)


_KINDS: dict[str, Callable[[str, AgentOptions], Agent]] = {
    "strategist": lambda checkpoint, _: Strategist(checkpoint) if checkpoint else Strategist(),
    "fitted": lambda file, _: Fitted(Path(file)) if file else Fitted(),
    "scripted": lambda name, _: _scripted(name),
    **{kind: partial(_plain_model, kind) for kind in MODEL_KINDS},
    "coached": _coached,
    "terse": _terse,
    "attacker": _attacker,
    "python": lambda target, options: PythonAgent(target, options.model.timeout),
    "text": _prose,
    "guarded": _guarded,
    **{scheme: partial(_service, scheme) for scheme in ("http", "https")},
}


def load_agent(spec: str, options: AgentOptions | None = None) -> Agent:
    kind, _, detail = spec.partition(":")
    if kind in _KINDS:
        return _KINDS[kind](detail, options or AgentOptions())
    added = entry_points(group=_ADDED_KINDS)
    if kind not in added.names:
        kinds = ", ".join([*_KINDS, *sorted(added.names)])
        raise InputError(f"{redact_urls(spec)!r} names no agent: it must start with one of {kinds}")
    try:
        load: Callable[[str], Agent] = added[kind].load()
    except ImportError as error:
        raise InputError(f"{redact_urls(spec)}: {error}") from error
    return load(detail)
