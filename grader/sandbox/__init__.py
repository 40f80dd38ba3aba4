"""Start the child that runs a submission: quickly, and as far from everything else as the system allows."""
