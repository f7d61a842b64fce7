"""The live world: the tick, zones, players and edits."""
