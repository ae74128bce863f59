"""Proofs that agreed terms kept a secret mandate. docs/receipts.md has the protocol."""

from socialrl.extras import require

require("receipts", "nacl")
