"""Pages on which people label candidates and rate compressions, and the files that they save."""
