"""The rule-based offline model, and what a world's skills build on."""
