"""Grade a whole class: find the hand-ins, share them among workers, and keep the results."""
