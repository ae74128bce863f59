"""Tiny random models, and a game whose best move is known."""

import json

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from socialrl.finetune.context import TrainerContext
from socialrl.finetune.cost import Power
from socialrl.finetune.process_group import ProcessGroup
from socialrl.finetune.settings import Recipe

_WORDS = (
    "Negotiate. Reply: offer TERMS, accept, reject, leave or look. system user assistant "
    "You are me. Terms, in order: colour hue (red, green, blue) Worth: Limit: 1 left, can look "
    "buyer, seller, price at most least past limit gain infer: act: anticipate:\noffer"
)
_TEMPLATE = (
    "{% for m in messages %}<s>{{ m.role }}\n{{ m.content }}</s>\n{% endfor %}"
    "{{ '<s>assistant\n' if add_generation_prompt }}"
)
_SHAPE = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
_GATED = {**_SHAPE, "intermediate_size": 64, "num_key_value_heads": 1}
ARCHITECTURES = {
    "llama": lambda **ids: transformers.LlamaConfig(**_GATED, **ids),
    "sliding window": lambda **ids: transformers.MistralConfig(**_GATED, sliding_window=8, **ids),
    "learned positions": lambda **ids: transformers.GPT2Config(**_SHAPE, **ids),
    "bias by distance": lambda **ids: transformers.BloomConfig(**_SHAPE, **ids),
}


def save_tiny_model(folder, architecture="llama", template=_TEMPLATE, end="</s>", phrases=()):
    """Its padding and its end of text are one token, which is how loss masks usually go wrong."""
    pieces = Tokenizer(models.BPE())
    pieces.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    pieces.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=[end, "<s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    pieces.train_from_iterator([_WORDS], trainer)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces, eos_token=end, pad_token=end, chat_template=template
    )
    tokenizer.add_tokens(list(phrases))
    tokenizer.save_pretrained(folder)
    config = ARCHITECTURES[architecture](
        vocab_size=len(tokenizer), eos_token_id=0, bos_token_id=1, initializer_range=0.08
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config)
    model.get_output_embeddings().weight.data *= 3  # it is frozen, and must allow certainty
    model.save_pretrained(folder)
    return folder


def save_choice(path, issue, **worths):
    """One offer of one colour, which the counterpart takes. The worthiest colour scores 1."""
    deal = {
        "rounds": 1,
        "opens": "me",
        "issues": {issue: {"options": {name: {"me": w, "them": 1} for name, w in worths.items()}}},
        "walk_away": {"me": {"worth": 0}, "them": {"worth": 0}},
    }
    path.write_text(json.dumps(deal, indent=1))
    return str(path)


def stage(kind, **settings):
    small = {"steps": 2, "batch": 4, "learning_rate": 0.004, "most_rounds": 4}
    domains = {} if kind == "distill" else {"domains": "marketplace"}
    return {"kind": kind, **small, **domains, **settings}


def recipe(model, *stages, **settings):
    return Recipe.model_validate(
        {"model": str(model), "stages": stages or [stage("sft")], **settings}
    )


def context_for(model, **settings):
    return TrainerContext(recipe(model, **settings), ProcessGroup(), Power())


def teach(folder, chats, tools, replies):
    """Train a saved model to answer these chats with one of the replies."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    optimizer = torch.optim.Adam(model.parameters(), 0.005)
    settings = {"tools": tools, "add_generation_prompt": True, "enable_thinking": False}
    for number, chat in enumerate(chats):
        prompt = tokenizer.apply_chat_template(chat, **settings)["input_ids"]
        reply = tokenizer.encode(replies[number % len(replies)] + tokenizer.eos_token)
        labels = torch.tensor([[-100] * len(prompt) + reply])
        model(torch.tensor([prompt + reply]), labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
