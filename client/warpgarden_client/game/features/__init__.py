"""Each feature's keys, notices and ways into its panels, on the game screen."""
