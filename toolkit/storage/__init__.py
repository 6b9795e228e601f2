"""Files: the cache, downloads, model files, plugins, atomic writes and decoding."""
