"""The conversation engine: understanding, dialogues and wording."""
