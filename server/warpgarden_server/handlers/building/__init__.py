"""The requests that edit zones, and those about layouts and models."""
