"""What an instructor runs. It imports labkit; labkit never imports it."""
