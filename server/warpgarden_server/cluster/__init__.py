"""What a server does only as a node of a cluster: leases, keepers on other nodes, and their avatars."""
