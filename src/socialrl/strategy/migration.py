"""Open weights of features version 1.

Version 2 only appends inputs, hidden units and outputs, so zeros in their places leave a version 1
policy making the moves that it always made.
"""

import numpy as np

from socialrl.strategy.network import Weights


def widened(old: Weights, template: Weights) -> Weights:
    """Pad each array with zeros to the template's shape. One that does not fit is left as it is."""
    weights = {name: np.zeros_like(x) for name, x in template.items() if np.ndim(x) == 0} | old
    for name in weights.keys() & template.keys():
        have, need = np.shape(weights[name]), np.shape(template[name])
        if have and len(have) == len(need) and np.less_equal(have, need).all():
            weights[name] = np.pad(weights[name], [(0, n) for n in np.subtract(need, have)])
    return weights
