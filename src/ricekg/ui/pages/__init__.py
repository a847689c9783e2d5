"""One module for each page. A page asks the Python API and shows the answer."""
