"""The `warpgarden` command: the only code that knows both the server and the client."""
