"""Training an encoder. Importing any module here needs the `train` extra."""

from sentprune.errors import import_extra


def require_training() -> None:
    """Call this before importing a module of this package, to say how to get what is missing."""
    for module in ("torch", "transformers", "onnx"):
        import_extra(module, "train")
