"""Word lists, a file a language."""
