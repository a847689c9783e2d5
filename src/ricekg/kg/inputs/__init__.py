"""Taking files and downloads into a workspace, and reading them into records."""
