"""Train the reader's tagger: `python tools/tagger/train.py`. It takes minutes on two cores."""

import json
import os
import random
from functools import partial
from pathlib import Path

os.environ.setdefault("PJRT_NPROC", "1")  # each member of the ensemble has a process of its own

import jax
import jax.numpy as jnp
import numpy as np
import optax
from safetensors.numpy import load_file, save

from socialrl.files import write_atomically
from socialrl.language.reading import tagger
from socialrl.language.reading.tokens import BUCKETS, FEATURES, features_of
from socialrl.parallel import parallel_map
from socialrl.runs import Meter

from corpus import Augmenter, Example, is_held_out, parse, read_lines

MEMBERS, EPOCHS, WIDTH, VECTOR = 4, 14, 96, 96
LEARNING_RATE, DROPOUT, WORD_DROPOUT = 3e-3, 0.2, 0.1
LENGTHS, BATCH_TOKENS = (12, 20, 32, 48, 66, 132, 198), 1056
SHAPE_DROPOUT = 0.2
"""Hiding what kind of value a token is lets a phrase learned for prices serve for times too."""
COMMON_WORDS = 14_000
VECTORS_FROM = "sentence-transformers/all-MiniLM-L6-v2"


def word_vectors(examples: list[Example]) -> tuple[list[str], np.ndarray]:
    """Reduce a pretrained model's input vectors. A rare word is the mean of its pieces."""
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    stored = load_file(hf_hub_download(VECTORS_FROM, "model.safetensors"))
    table = stored["embeddings.word_embeddings.weight"]
    pieces = Tokenizer.from_file(hf_hub_download(VECTORS_FROM, "tokenizer.json"))
    pieces.no_padding()
    common = (pieces.id_to_token(number) for number in range(COMMON_WORDS))
    seen = (token.word for example in examples for token in example.tokens)
    words = {word for word in common if word.isalpha() and word.isascii()} | set(seen)
    words = [*sorted(words - {"#"}), "#"]
    ids = [pieces.encode(word, add_special_tokens=False).ids or [0] for word in words]
    vectors = np.stack([table[each].mean(axis=0) for each in ids])
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:VECTOR].T
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) / VECTOR**0.5
    return ["", *words], np.vstack([np.zeros(VECTOR), vectors]).astype(np.float32)


def initial_weights(rng: np.random.Generator) -> dict[str, np.ndarray]:
    shapes = {"project": (VECTOR, WIDTH), "pool": (WIDTH, 2 * WIDTH)}
    shapes |= {"acts": (2 * WIDTH, len(tagger.ACTS)), "roles": (WIDTH, len(tagger.ROLES))}
    zeros = {"acts.bias": (1, len(tagger.ACTS)), "roles.bias": (1, len(tagger.ROLES))}
    near = -np.abs(np.arange(-tagger.REACH, tagger.REACH + 1))
    weights = {"hashed": 0.05 * rng.normal(size=(BUCKETS, WIDTH))}
    for number, layer in enumerate(tagger.LAYERS):
        zeros[f"{number}.bias"] = 1, WIDTH
        shapes[f"{number}.out"] = WIDTH if layer == "attention" else 3 * WIDTH, WIDTH
        if layer == "attention":
            shapes[f"{number}.in"] = WIDTH, 3 * WIDTH
            weights[f"{number}.distance"] = np.outer([0.5, 0.2, 0.08, 0], near)
    weights |= {name: 0.6 * rng.normal(size=s) / s[0] ** 0.5 for name, s in shapes.items()}
    weights |= {name: np.zeros(shape) for name, shape in zeros.items()}
    return {name: x.astype(np.float32) for name, x in weights.items()}


def batches(examples: list[Example], ids: dict[str, int]) -> list[tuple[np.ndarray, ...]]:
    """Pad to one of a few lengths, so that JAX compiles only a few programs."""
    found = []
    for shortest, length in zip((0, *LENGTHS), LENGTHS, strict=False):
        fitting = [each for each in examples if shortest < len(each.tokens) <= length]
        for start in range(0, len(fitting), size := BATCH_TOKENS // length):
            words, roles, mask = np.zeros((3, size, length), np.int32)
            features, acts = np.zeros((size, length, FEATURES), np.int32), np.zeros(size, np.int32)
            for row, each in enumerate(fitting[start : start + size]):
                count, acts[row] = len(each.tokens), each.act
                words[row, :count] = [ids.get(token.word, 0) for token in each.tokens]
                features[row, :count] = [features_of(t.word, t.shape) for t in each.tokens]
                roles[row, :count], mask[row, :count] = each.roles, 1
            found.append((words, features, mask.astype(np.float32), acts, roles))
    return found


def loss(weights, vectors, batch, noise):
    words, features, mask, acts, roles = batch
    masks = iter(range(1, 100))

    def kept(shape, rate):
        """Cut each mask from one array of noise, which is far cheaper than drawing it."""
        start = 997 * next(masks)
        return noise[start : start + np.prod(shape)].reshape(shape) > rate

    is_number = words == vectors.shape[0] - 1
    known = (kept(words.shape, WORD_DROPOUT) | is_number)[..., None]
    used = (features > 0) & kept(features.shape, 0.1) & (known | (jnp.arange(FEATURES) > 0))
    used &= (kept(words.shape, SHAPE_DROPOUT) | ~is_number)[..., None] | (jnp.arange(FEATURES) == 0)
    hashed = (weights["hashed"][features] * used[..., None]).sum(axis=2)
    act_logits, role_logits = tagger.logits(
        jnp,
        weights,
        vectors[words] * known,
        hashed,
        mask,
        lambda x: x * kept(x.shape, DROPOUT) / (1 - DROPOUT),
    )
    entropy = optax.softmax_cross_entropy_with_integer_labels
    by_token = entropy(role_logits, roles) * mask * jnp.where(is_number, 1.0, 0.25)
    return ((entropy(act_logits, acts) * mask[:, 0]).sum() + by_token.sum()) / 40


def train_member(lines, words: list[str], vectors: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    rng, shuffler = np.random.default_rng(seed), random.Random(seed)
    ids = {word: number for number, word in enumerate(words)}
    augmented = Augmenter(lines, shuffler)

    def epoch() -> list[tuple[np.ndarray, ...]]:
        shuffled = shuffler.sample(lines, len(lines))
        examples = [parse(act, augmented(act, text)) for act, text in shuffled]
        found = batches(examples, ids)
        return shuffler.sample(found, len(found))

    steps = EPOCHS * len(epoch())
    schedule = optax.warmup_cosine_decay_schedule(0, LEARNING_RATE, steps // 20, steps)
    optimizer = optax.chain(optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=0.05))
    weights = initial_weights(rng)
    state = optimizer.init(weights)

    @partial(jax.jit, donate_argnums=(0, 1))
    def step(weights, state, vectors, batch, noise):
        value, gradient = jax.value_and_grad(loss)(weights, vectors, batch, noise)
        updates, state = optimizer.update(gradient, state, weights)
        return optax.apply_updates(weights, updates), state, value

    noise, table = rng.random(4_000_000, np.float32), jnp.asarray(vectors)
    for number in range(EPOCHS):
        values = []
        for batch in epoch():
            start = rng.integers(len(noise) - 150_000)
            weights, state, value = step(weights, state, table, batch, noise[start:][:150_000])
            values.append(float(value))
        print(f"member {seed}, epoch {number + 1}: loss {np.mean(values):.3f}", flush=True)
    trained = {name: np.array(x) for name, x in weights.items()}
    trained["hashed"][0] = 0
    return trained


def stored(weights: dict[str, np.ndarray], words: list[str]) -> bytes:
    tensors = {"words": np.frombuffer(json.dumps(words).encode(), np.uint8)}
    for name, x in weights.items():
        scale = np.abs(x).max(axis=-1, keepdims=True) / 127 + 1e-12
        tensors |= {name: (x / scale).round().astype(np.int8), f"{name}/scale": scale}
    return save(tensors)


def report(lines: list[tuple[str, str]]) -> None:
    acts, roles = [], []
    for example in (parse(*line) for line in lines):
        tags = tagger.tag(example.tokens)
        acts.append(max(tags.acts, key=tags.acts.get) == tagger.ACTS[example.act])
        numbers = [n for n, token in enumerate(example.tokens) if token.word == "#"]
        roles += [tags.roles[n].argmax() == example.roles[n] for n in numbers]
    print(f"Held out: {np.mean(acts):.1%} of {len(acts)} acts right, ", end="")
    print(f"and {np.mean(roles):.1%} of {len(roles)} numbers' roles")


def _set_up(lines, words, vectors, meter):
    return partial(train_member, lines, words, vectors)


def main() -> None:
    known = read_lines("known-*.txt")
    lines = [line for line in read_lines("*-*.txt") if line not in known]
    # Seen only beside other sentences, an aside would be taken for no evidence of any act.
    alone = read_lines("asides.txt") + read_lines("padding.txt")
    training = [line for line in lines if not is_held_out(line[1])] + alone + 8 * known
    words, vectors = word_vectors([parse(*line) for line in read_lines("*.txt")])
    set_up = partial(_set_up, training, words, vectors)
    members = dict(parallel_map(set_up, range(MEMBERS), Meter()))
    weights = {name: np.stack([members[n][name] for n in range(MEMBERS)]) for name in members[0]}
    target = Path(tagger.__file__).with_suffix(".safetensors")
    write_atomically(target, stored(weights | {"vectors": vectors}, words))
    report([line for line in lines if is_held_out(line[1])])


if __name__ == "__main__":
    main()
