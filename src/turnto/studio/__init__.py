"""The studio: a local page that follows a manuscript as it is saved."""
