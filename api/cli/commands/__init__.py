"""The commands, grouped as `--help` shows them."""
