"""Models that people bring: importing them, and keeping them."""
