"""The Python API, which the command line and the browser call too."""
