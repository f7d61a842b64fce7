"""Build mode, with its tools and their panels."""
