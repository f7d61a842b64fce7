"""The brushes that shape and paint a planet's ground."""
