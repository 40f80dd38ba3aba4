"""The embedded server: webhooks, scenes, faults and traces."""
