"""Turns a workspace's inputs into a snapshot."""
