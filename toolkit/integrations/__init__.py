"""The compressor as a part of other libraries' pipelines."""
