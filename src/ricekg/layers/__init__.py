"""The subjects of the graph. Each module or folder here declares one `LAYER`."""
