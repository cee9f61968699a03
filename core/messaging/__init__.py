"""Messages in and out: their types, the inbox, the outbox and the questions that we ask."""
