"""What the client and the server both need to find each other: the tunnel of an invitation, and the local network."""
