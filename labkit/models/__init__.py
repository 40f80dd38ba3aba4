"""The gateway and the models behind it."""
