"""From a lab's one source to its notebooks and cases, and the proof that they are sound."""
