"""The words for each outbox row, in the language and for the channel of its recipient."""
