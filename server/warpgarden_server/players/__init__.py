"""Who is connected: accounts, avatars, bans and chat."""
