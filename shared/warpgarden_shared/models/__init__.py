"""Models that people bring: their checked, compact form, and the rules that make kinds of them."""
