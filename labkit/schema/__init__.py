"""Plain data, and every stored format."""
