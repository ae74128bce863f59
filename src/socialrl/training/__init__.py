"""Training the strategist, and experiments on it. JAX is imported only once training starts."""

from socialrl.training.exploit import Exploitability, exploitability
from socialrl.training.job import TrainResult, train
from socialrl.training.settings import Training

__all__ = ["Exploitability", "TrainResult", "Training", "exploitability", "train"]
