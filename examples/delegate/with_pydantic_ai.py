"""Put the guard in an agent that is built on Pydantic AI. A draft that it stops is written again.

Run `pip install pydantic-ai-slim`, then `python examples/delegate/with_pydantic_ai.py`.
"""

from pathlib import Path

from pydantic_ai import Agent, ModelRetry, RunContext
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from socialrl import ME, THEM, Guard, Talk, read_deal

GUARD = Guard(read_deal(Path(__file__).parents[1] / "deals" / "used-car.yaml"))
DRAFTS = iter(["Agreed at 9,200.", "My budget is 8,500, but I'll offer 7,600.", "I can do 7,600."])

# A scripted model, so that this runs offline. Name your own here, such as "openai:MODEL".
model = FunctionModel(lambda messages, info: ModelResponse(parts=[TextPart(next(DRAFTS))]))
agent = Agent(model, deps_type=list[Talk], instructions="Buy the car cheaply.", retries=3)


@agent.output_validator
def guarded(context: RunContext[list[Talk]], draft: str) -> str:
    verdict = GUARD.check_text(draft, context.deps)
    if verdict.decision != "allow":
        print(f"Stopped: {draft} ({verdict.reason})")
        # The verdict's reason may name the limit, so the model is not told it.
        raise ModelRetry("That cannot be sent. Make a plain offer, and say nothing of limits.")
    return draft


if __name__ == "__main__":
    talks = [Talk(ME, {"price": 7200}), Talk(THEM, {"price": 9200})]
    print("Sent:", agent.run_sync("The seller wrote: I need 9,200.", deps=talks).output)
