"""What runs in the child process of an import: from a bundle of files to a packed mesh."""
