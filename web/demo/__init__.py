"""The fictional town that a newcomer tries first."""
