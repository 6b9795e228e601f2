"""The commands. Each calls the library and shows the result."""
