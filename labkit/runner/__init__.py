"""Cases: their format, and the one path from a case to its verdict."""
