"""Finding a model's files, and sending, fetching and caching meshes."""
