"""Crops: their keeper's part, and what their growers are told."""
