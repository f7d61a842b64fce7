"""The loaded zones, and the messages that change them."""
