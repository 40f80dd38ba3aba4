"""Checks of the labs themselves, by notebooks whose scores are known."""
