"""Training an encoder. Importing any module here needs the `train` extra."""
