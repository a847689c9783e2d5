"""Plain scikit-learn estimators; they know nothing of graphs or workspaces."""
