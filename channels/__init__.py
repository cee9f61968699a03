"""Each provider's wire format, in and out, and nothing else."""
