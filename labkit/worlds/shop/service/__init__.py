"""The shop as a service: a chat that streams, and cancellations that staff decide. See docs/service.md."""
