"""Side connections, which carry voice and models so that the game never queues behind them."""
