"""What everything shares: messages, operations, names, the workspace folder and its cache."""
