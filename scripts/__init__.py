"""Tools for development. None of this is installed."""
