"""Describe an agent so that a worker can load it without this machine's files or keys."""

import importlib.util
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from socialrl.agents import AgentOptions, Strategist, load_agent
from socialrl.files import InputError
from socialrl.games import Agent
from socialrl.language.prompts import Prompt
from socialrl.llm import ModelOptions, redact, redact_urls

_SERVERS = {
    "openai:": "OPENAI_BASE_URL",
    "responses:": "OPENAI_BASE_URL",
    "anthropic:": "ANTHROPIC_BASE_URL",
}


@dataclass(frozen=True)
class LoadedAgent:
    """An agent, and what it was loaded from."""

    spec: str
    options: AgentOptions
    agent: Agent

    @classmethod
    def load(cls, spec: str, options: AgentOptions) -> Self:
        return cls(spec, options, load_agent(spec, options))


@dataclass(frozen=True)
class _Module:
    name: str
    file: str
    source: bytes

    @classmethod
    def named_in(cls, spec: str) -> Self | None:
        named = re.search(r"(?:^|:)python:([\w.]+):\w+$", spec)
        file = getattr(sys.modules.get(named[1]), "__file__", None) if named else None
        if not named or named[1] == "__main__" or not file or not file.endswith(".py"):
            return None
        return cls(named[1], file, Path(file).read_bytes())

    def install(self) -> None:
        """Import the module, replacing any version that an earlier job left in this process."""
        found = importlib.util.spec_from_file_location(self.name, self.file)
        assert found is not None
        if (here := str(Path.cwd())) not in sys.path:
            sys.path.insert(0, here)
        module = sys.modules[self.name] = importlib.util.module_from_spec(found)
        try:
            exec(compile(self.source, self.file, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[self.name]
            raise InputError(
                redact(f"{self.name}: cannot be imported: {type(error).__name__}: {error}. ")
                + "Only this one file is sent, so every worker needs whatever it imports or reads."
            ) from error


@dataclass(frozen=True)
class AgentSpec:
    spec: str
    prompt: Prompt
    digest: str | None
    servers: dict[str, str]
    strategist: Strategist | None
    module: _Module | None

    @classmethod
    def of(cls, player: LoadedAgent) -> Self:
        spec, agent = player.spec, player.agent
        if redact_urls(spec) != spec:
            raise InputError(
                f"{redact_urls(spec)}: has a password or key in its address, and those are not "
                "sent to workers. Give them keys in their environment, or leave out --cluster."
            )
        digest, module = getattr(agent, "digest", None), _Module.named_in(spec)
        strategist = agent if isinstance(agent, Strategist) else None
        return cls(spec, player.options.prompt, digest, _servers(spec), strategist, module)

    def load(self, model: ModelOptions) -> Agent:
        if self.strategist:
            return self.strategist
        for variable, url in _servers(self.spec).items():
            if url != self.servers[variable]:  # the episodes would go to another server
                raise InputError(f"{variable} differs. Name the server, as in {self.spec}@URL")
        if self.module:
            self.module.install()
        try:
            agent = load_agent(self.spec, AgentOptions(prompt=self.prompt, model=model))
        except InputError as error:
            raise InputError(f"{error}\nEach worker needs its own copy, or its own key.") from error
        if not self.module and getattr(agent, "digest", None) != self.digest:
            raise InputError(f"{self.spec}: its file differs from the one that this run began with")
        return agent


def _servers(spec: str) -> dict[str, str]:
    """Return the environment variables that choose this agent's server, without credentials."""
    variables = (name for kind, name in _SERVERS.items() if kind in spec and "://" not in spec)
    return {name: redact_urls(os.environ.get(name, "")) for name in variables}
