import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialrl.domains import DOMAINS, Split, generate
from socialrl.games import Move
from socialrl.language.conduct import check_text, makes_claim
from socialrl.language.reading import read_move
from socialrl.language.wording import describe, phrase

from language_samples import campsite
from support import haggle, price


@pytest.mark.parametrize("domain", DOMAINS)
@settings(max_examples=40, deadline=None)
@given(seed=st.integers(0, 2**32), speaker=st.integers(0, 1), variant=st.integers(0, 11))
def test_a_phrased_move_reads_back_and_claims_nothing(domain, seed, speaker, variant):
    [scenario] = generate(domain, Split.TUNE, 1, seed)
    space, party = scenario.space, scenario.parties[speaker]
    outcome, other = map(space.decode, space.sample(np.random.default_rng(seed), 2))
    cases = [(Move.offer(outcome), standing) for standing in (None, outcome, other)]
    cases += [(move, other) for move in (Move.accept(), Move.reject(), Move.walk_away())]
    for move, standing in cases:
        text = phrase(move, space, speaker=speaker, variant=variant)
        reading = read_move(text, space, speaker=speaker, standing=standing)
        assert reading.move == Move(move.action, move.outcome, text)
        assert not makes_claim(text, space)
        assert not check_text(text, move, party, space, speaker=speaker, standing=standing)


@given(cents=st.integers(1, 10**11), currency=st.sampled_from(["$", "€", "CHF"]))
def test_prices_survive_to_the_cent(cents, currency):
    space, move = haggle().space, price(cents / 100)
    text = phrase(move, space, speaker=0, currency=currency)
    assert read_move(text, space, speaker=0, currency=currency).move.outcome == move.outcome


@pytest.mark.parametrize(
    ("amount", "words"), [(1200, "$1,200"), (1200.5, "$1,200.50"), (1.125, "$1.1250")]
)
def test_describes_a_price(amount, words):
    assert describe({"price": amount}, haggle().space, speaker=0) == words


def test_describes_a_split_from_the_speakers_side():
    outcome, space = {"food": 3, "water": 1, "firewood": 0}, campsite().space
    assert describe(outcome, space, speaker=1) == (
        "I get 2 water and 3 firewood; you get 3 food and 1 water"
    )
