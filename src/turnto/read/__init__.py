"""Turn a file into a Manuscript."""
