"""Finding the prose in a document, and putting its compression back in the same place."""

from sentprune.documents.formats import INPUT_FORMATS, guess_format
from sentprune.documents.pieces import Piece, compress_document

__all__ = ["INPUT_FORMATS", "Piece", "compress_document", "guess_format"]
