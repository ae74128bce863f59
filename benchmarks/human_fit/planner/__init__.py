"""The counterpart that plans are simulated against: `socialrl.strategy.counterpart`."""
