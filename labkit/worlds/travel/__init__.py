"""The travel desk of Lab 9: two agents that search, one that spends money, and the staff list."""
