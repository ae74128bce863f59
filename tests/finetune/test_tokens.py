"""Loss falls only on the tokens that the policy sampled, exactly as they were sampled."""

import pytest

from support import price, skip_unless_slow, skip_without_extra

skip_without_extra("peft", "finetune")
skip_unless_slow()

import torch

from socialrl.agents.published import Published
from socialrl.finetune.demonstrations import Teacher
from socialrl.finetune.matches import draw_matches
from socialrl.finetune.sampler import Sampler
from socialrl.finetune.transcripts import Transcript
from socialrl.games import Move
from socialrl.llm import Message

from finetune_support import ARCHITECTURES, context_for, save_tiny_model

CHAT = [
    Message("system", "Negotiate."),
    Message("user", "offer 90"),
    Message("assistant", "offer 40"),
    Message("user", "offer 70"),
    Message("assistant", "accept"),
]


def text_of(model, tokens):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(model).decode(tokens)


def own_tokens(transcript):
    return [token for token, own in zip(transcript.tokens, transcript.own, strict=True) if own]


def test_a_transcript_is_the_models_own_template_and_only_replies_are_its_own(tiny_model):
    transcript = context_for(tiny_model).policy.format.transcribe(CHAT)
    whole = "\n".join(f"<s>{message.role}\n{message.text}</s>" for message in CHAT)
    assert text_of(tiny_model, transcript.tokens) == whole
    assert text_of(tiny_model, own_tokens(transcript)) == "offer 40</s>accept</s>"


def test_a_teachers_repeated_offers_can_be_left_out_of_the_loss(tiny_model):
    context = context_for(tiny_model)
    (match,) = draw_matches(["marketplace"], {"seller": Published()}, seed=0)
    amounts = iter([1, 1, 2])

    def stubborn(view):
        return price(amount) if (amount := next(amounts, None)) else Move.walk_away()

    shown = Teacher(stubborn, context.policy.protocol).demonstrate(match, Published())
    transcript = context.policy.format.transcribe(shown.messages, shown.repeats)
    assert text_of(tiny_model, own_tokens(transcript)) == "offer 1</s>offer 2</s>leave</s>"
    assert text_of(tiny_model, transcript.tokens).count("offer 1</s>") == 2


def test_a_model_with_no_template_gets_a_plain_one(tmp_path):
    model = save_tiny_model(tmp_path, template=None)
    transcript = context_for(model).policy.format.transcribe(CHAT)
    assert text_of(model, transcript.tokens).endswith("user:\noffer 70\nassistant:\naccept</s>")
    assert text_of(model, own_tokens(transcript)) == "offer 40</s>accept</s>"


def test_the_loss_is_the_librarys_own_with_all_other_tokens_masked(tiny_model):
    policy = context_for(tiny_model).policy
    long, short = policy.format.transcribe(CHAT), policy.format.transcribe(CHAT[:3])

    def summed_loss(transcript):
        tokens = torch.tensor([transcript.tokens])
        labels = tokens.masked_fill(~torch.tensor([transcript.own]), -100)
        return policy.network.module(tokens, labels=labels).loss * sum(transcript.own)

    ours = -policy.network.read([long, short]).log_probabilities().sum()
    assert ours.item() == pytest.approx((summed_loss(long) + summed_loss(short)).item(), rel=1e-5)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_batched_and_cached_sampling_gives_the_probabilities_of_a_plain_pass(
    tmp_path, architecture
):
    policy = context_for(save_tiny_model(tmp_path, architecture)).policy
    sampler = Sampler(policy.network, ends=set(range(60)), temperature=0.7, seed=1)
    transcripts = [Transcript() for _ in range(4)]
    for turn in range(3):
        playing = transcripts[turn:]  # an episode ends each turn
        for row, transcript in enumerate(playing):
            transcript.add(range(100 + turn, 103 + 4 * row), own=False)
        sampler.extend(playing, most_tokens=[3 + 2 * row for row in range(len(playing))])
    for transcript in transcripts:
        plain = policy.network.read([transcript]).log_probabilities(0.7)
        assert transcript.log_probabilities == pytest.approx(plain.tolist(), abs=1e-3)


def test_samples_follow_the_models_distribution(tiny_model):
    network = context_for(tiny_model).policy.network
    transcripts = [Transcript([5, 6], [False, False]) for _ in range(2000)]
    replies = Sampler(network, {0}, 0.3, seed=0).extend(transcripts, [1] * 2000)
    rng, token = (network.read(transcripts[:1]).logits[0] / 0.3).softmax(-1).max(-1)
    assert replies.count([int(token)]) / 2000 == pytest.approx(rng.item(), abs=0.03)


def test_rollouts_keep_tokens_that_the_tokenizer_would_not_write(tiny_model):
    context = context_for(tiny_model)
    counterparts = {"scripted:linear": context.agent("scripted:linear")}
    matches = draw_matches(["marketplace"] * 4, counterparts, seed=0)
    rollouts = context.play(matches, counterparts, temperature=1.0)
    for rollout in rollouts:
        transcript = rollout.transcript
        read = context.policy.network.read([transcript]).log_probabilities()
        assert transcript.log_probabilities == pytest.approx(read.tolist(), abs=1e-3)
        assert rollout.score.invalid_moves == rollout.replies == 3  # then it leaves
    sampled = own_tokens(rollouts[0].transcript)
    assert context.policy.format.tokens_of(text_of(tiny_model, sampled))[:-1] != sampled
