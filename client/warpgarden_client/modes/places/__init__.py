"""The Places and friends panel, and the pictures that it shares with the sky."""
