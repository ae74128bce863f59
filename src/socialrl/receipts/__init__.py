"""Proofs that agreed terms kept a secret mandate. docs/oversight/receipts.md has the protocol."""

from socialrl.extras import require

require("receipts", "nacl")
