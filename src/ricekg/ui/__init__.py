"""The Streamlit browser; it calls the Python API and has no logic of its own."""
