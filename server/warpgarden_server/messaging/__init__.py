"""Messages between the nodes of a cluster. A lone server is a node with no peers."""
