"""Train a model to negotiate with TRL: python examples/grpo.py MODEL [STEPS]"""

import sys
from functools import partial

from trl import GRPOConfig, GRPOTrainer

from socialrl.integrations.trl import Negotiation, episodes

model, steps = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 200
GRPOTrainer(
    model=model,
    train_dataset=episodes(10_000),
    environment_factory=partial(Negotiation, ["casino", "marketplace"], most_rounds=8),
    args=GRPOConfig(
        output_dir="grpo-negotiator",
        max_steps=steps,
        max_completion_length=512,
        chat_template_kwargs={"enable_thinking": False},
        bf16=False,  # on a GPU, set this and use_vllm to True
    ),
).train()
