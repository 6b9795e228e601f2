"""Finding the prose in a document, and putting its compression back in the same place.

A reader (formats.py names them) cuts a document into blocks, each a slice of the source with the
passages of prose in it. paragraphs.py decides for all formats what is prose. pieces.py sends the
passages through a compressor and fills the blocks, and files.py writes them out. job.py does that
with one call's options, for a file or for many strings.
"""

from sentprune.documents.block import Block, Piece, removed_spans
from sentprune.documents.document import Document, open_document, text_document
from sentprune.documents.formats import INPUT_FORMATS, ReadOptions, guess_format
from sentprune.documents.pieces import compress_document, screened_blocks

__all__ = [
    "INPUT_FORMATS",
    "Block",
    "Document",
    "Piece",
    "ReadOptions",
    "compress_document",
    "guess_format",
    "open_document",
    "removed_spans",
    "screened_blocks",
    "text_document",
]
