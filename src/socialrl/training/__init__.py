"""Training the strategist, and experiments on it. JAX is imported only once training starts."""

from socialrl.training.exploit import Exploitability, exploitability
from socialrl.training.job import TrainResult, train
from socialrl.training.recipe import Recipe
from socialrl.training.settings import Training
from socialrl.training.study import Study
from socialrl.training.sweep import PointResult, SweepResult, run_sweep
from socialrl.training.sweep_design import Point, Sweep
from socialrl.training.transfer import TransferResult, run_transfer

__all__ = [
    "Exploitability",
    "Point",
    "PointResult",
    "Recipe",
    "Study",
    "Sweep",
    "SweepResult",
    "TrainResult",
    "Training",
    "TransferResult",
    "exploitability",
    "run_sweep",
    "run_transfer",
    "train",
]
