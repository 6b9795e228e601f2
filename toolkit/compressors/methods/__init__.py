"""The ways to score words: each is a `Method`."""
