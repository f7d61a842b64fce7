"""The courses that come with the game, built by the rules that players build by."""
