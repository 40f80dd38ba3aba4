"""The embedded server: the gateway, the worlds' agents and routes, faults, and the student's webhooks."""
