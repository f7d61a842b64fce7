"""The authoritative server: `net` talks, `world` decides, `store` remembers."""
