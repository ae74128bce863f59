import pytest

from support import skip_unless_slow, skip_without_extra

skip_without_extra("peft", "finetune")
skip_unless_slow()

import torch
import transformers

from socialrl.bench import Benchmark, run_benchmark
from socialrl.finetune import memory, network
from socialrl.finetune.settings import read_recipe
from socialrl.finetune.transcripts import Transcript
from socialrl.llm import Message

from finetune_support import context_for, save_tiny_model

TURNS = "{% for m in messages %}<s>{{ m.role }}\n{{ m.content }}</s>\n{% endfor %}"
NO_SYSTEM = (
    "{{ raise_exception('System role not supported') if messages[0].role == 'system' }}"
    + TURNS
    + "{{ '<s>assistant\n' if add_generation_prompt }}"
)
HYBRID = TURNS + "<s>assistant\n{{ '<think>\n\n</think>\n\n' if enable_thinking is false }}"
QWEN3_4B = transformers.Qwen3Config(
    hidden_size=2560,
    intermediate_size=9728,
    num_hidden_layers=36,
    num_attention_heads=32,
    num_key_value_heads=8,
    head_dim=128,
    vocab_size=151_936,
    tie_word_embeddings=True,
)


def test_a_model_with_no_system_role_plays(tmp_path):
    model = save_tiny_model(tmp_path / "model", template=NO_SYSTEM)
    for kind in ("hf", "terse:hf"):
        settings = {"tasks": ["marketplace"], "limit": 1, "rounds": 2, "reply_tokens": 2}
        result = run_benchmark(Benchmark(agent=f"{kind}:{model}", **settings), tmp_path / kind[:2])
        assert (result.summary.errors, result.cost.models.calls > 0) == (0, True)


@pytest.mark.parametrize("template", [NO_SYSTEM, HYBRID], ids=["no system role", "hybrid"])
def test_a_saved_model_is_served_the_history_that_it_was_trained_on(template, tmp_path):
    policy = context_for(save_tiny_model(tmp_path / "model", template=template)).policy
    turns = ["system", "user", "assistant", "user", "assistant", "user"]
    chat = [Message(role, f"offer {n}") for n, role in enumerate(turns)]
    chat = chat if policy.protocol.system_role else chat[1:]
    trained = policy.format.transcribe(chat)
    policy.format.prompt(trained, chat)
    policy.save(tmp_path / "saved")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "saved")
    served = tokenizer.apply_chat_template(
        [{"role": m.role, "content": m.text} for m in chat],
        add_generation_prompt=True,
        tokenize=False,
    )
    assert served == tokenizer.decode(trained.tokens)
    assert served.count("</think>") == 3 * (template == HYBRID)


def backward(model, tokens):
    """Return the gradient, and the bytes that the forward pass kept for it."""
    kept, weights = {}, {p.untyped_storage().data_ptr() for p in model.module.parameters()}

    def keep(tensor):
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    transcript = Transcript([n % 200 for n in range(tokens)], [False] * (tokens - 2) + [True] * 2)
    with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        loss = model.read([transcript]).log_probabilities().sum()
    gradient = torch.autograd.grad(loss, list(model.adapter.values()))
    return gradient, sum(size for place, size in kept.items() if place not in weights)


def test_checkpointing_keeps_little_and_changes_no_gradient(tiny_model, monkeypatch):
    model = context_for(tiny_model).policy.network
    plain, kept = backward(model, 500)
    shape = memory.Shape.of(model.module.config, rank=16, size=4)
    assert shape.activations(500) == pytest.approx(kept, rel=0.25)
    assert shape.adapter == pytest.approx(4 * sum(w.numel() for w in model.adapter.values()))
    monkeypatch.setattr(network, "MOST_TOKENS_KEPT", 100)
    again, little = backward(model, 500)
    assert little < 0.2 * kept
    assert all(map(torch.allclose, plain, again))


@pytest.mark.parametrize(("at_once", "fits"), [(None, True), (96, False)])
def test_the_paper_s_recipe_fits_in_80_gb(at_once, fits, monkeypatch):
    monkeypatch.setattr(memory, "load_config", lambda name: QWEN3_4B)
    monkeypatch.setattr(memory, "_capacity", lambda device: 80 * 10**9)
    recipe = read_recipe("paper")
    recipe = recipe.model_copy(update={"played_at_once": at_once or recipe.played_at_once})
    estimate = memory.estimate_memory(recipe, torch.device("cuda"))
    print(estimate.peak_bytes / 2**30)
    assert (estimate.warning is None) == fits
    assert fits or "played_at_once" in estimate.warning
