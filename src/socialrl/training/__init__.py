"""Training the strategist. JAX is imported only once training starts."""

from socialrl.training.job import TrainResult, train
from socialrl.training.settings import Training

__all__ = ["TrainResult", "Training", "train"]
