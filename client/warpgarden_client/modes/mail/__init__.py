"""The panels for letters, guest books and the news."""
