"""This node's copies of the loaded zones, and the avatars in them."""
