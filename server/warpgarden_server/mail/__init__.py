"""What waits for a player who is away: letters, notes in their guest book, and the news."""
