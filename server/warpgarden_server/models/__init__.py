"""Models that players bring: importing, storing and sending them."""
