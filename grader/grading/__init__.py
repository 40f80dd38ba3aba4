"""From a notebook's bytes and a lab's cases to its marks."""
