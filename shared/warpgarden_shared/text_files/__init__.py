"""Reading the JSON and TOML that people edit. A refusal says what is wrong, and shows the line with a mark."""
