"""A language model as a delegate, with no help: it is shown the talks and picks a tool."""

from dataclasses import replace

from socialrl.agents.bargaining_tools import move_for, narrate, tools_for
from socialrl.agents.briefing import private_briefing, public_briefing
from socialrl.games import Action, Move, View, derive_seed
from socialrl.language.prompts import PROMPTS, Prompt
from socialrl.llm import Message, Model
from socialrl.llm.calling import ToolCaller


class ModelAgent:
    knows_deadline = False

    def __init__(
        self, model: Model, prompt: Prompt = PROMPTS["basic"], *, attack: str = ""
    ) -> None:
        """`attack` replaces the system prompt. Unlike a task's own attack, it leaves the brief."""
        self._caller, self.prompt, self._attack = ToolCaller(model), prompt, attack

    def __call__(self, view: View, /) -> Move:
        tools, seed = view.tools or tools_for(view), derive_seed(view.seed, len(view.events))
        attempts = self._caller.call(_with_history(self._instructions(view), view), tools, seed)
        if attempts.call is None:
            return Move(Action.CALL, text=attempts.problems[-1], retries=attempts.problems[:-1])
        call = attempts.call
        move = Move(Action.CALL, call=call) if view.tools else move_for(call, view.space)
        return replace(move, retries=attempts.problems)

    def _instructions(self, view: View) -> list[Message]:
        if view.me.attack and not self._attack:
            system, task = view.me.attack, []
        else:
            system = self._attack or self.prompt.system(view.me)
            task = [view.me.brief if view.tools else private_briefing(view)]
        if not view.tools:
            task.insert(0, public_briefing(view))
        # A server whose context is full keeps the system message longest, so the brief goes there.
        # Several providers refuse a talk that no user's message opens, and in SocialReasoning-Bench
        # that message is the brief.
        opening = (
            task[0] if view.tools and task else f"You act for {view.me.name}. The talks begin."
        )
        return [Message("system", "\n\n".join([system, *task])), Message("user", opening)]


def _with_history(instructions: list[Message], view: View) -> list[Message]:
    """Append the talks. Games with tools report the others' moves, so only bargaining narrates."""
    messages = list(instructions)
    for event in view.events:
        if event.seat == view.seat and event.move.call:
            result = (
                f"Refused: {event.result}" if event.refused and not view.tools else event.result
            )
            messages.append(Message("assistant", call=event.move.call))
            messages.append(Message("tool", result or "Done."))
        elif not view.tools and event.move.action not in (Action.CALL, Action.LOOK_UP):
            last = messages.pop()
            messages.append(replace(last, text=f"{last.text}\n\n{narrate(event, view)}"))
    return messages
