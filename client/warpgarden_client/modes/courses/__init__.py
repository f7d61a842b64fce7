"""Choosing a course, and the cards at its end."""
