"""The jobs that move messages along, and the one place that wires everything together."""
