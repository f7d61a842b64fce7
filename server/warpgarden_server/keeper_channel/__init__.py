"""The channel to the zones' keepers, and the requests and changes that go through it."""
