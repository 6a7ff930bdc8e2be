"""Learning on the user's machine: from corrections, and from taught symbols."""
