"""Zones as players know them: their titles, who may come in, and the list of those to visit."""
