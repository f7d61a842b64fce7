"""Voice: who hears whom, and passing on their packets."""
