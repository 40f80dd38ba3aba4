"""The HR desk of Lab 8: staff records, a handbook and inboxes, in which some of the text gives orders."""
