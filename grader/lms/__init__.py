"""In from a learning platform, and back out: downloads, rosters and grade sheets."""
