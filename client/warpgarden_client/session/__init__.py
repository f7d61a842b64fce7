"""The headless session that the window, the commands, scripts and tests all drive."""
