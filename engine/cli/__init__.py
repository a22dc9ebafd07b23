"""The `speakerid` command: argument parsing and printing only."""
