"""Beliefs, tactics and the policy network, as pure functions that run on NumPy or JAX.

Arrays may carry any leading batch axes. Worth is measured as *gain*: 0 at a seat's reservation
value, 1 at its best outcome, negative past its limit.
"""
