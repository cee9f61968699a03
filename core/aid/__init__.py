"""Whom to call: emergency lines, the directory of programmes, and plans drawn from it."""
