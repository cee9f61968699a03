"""The staff console. Pages read through the models here, and change things only through the use cases in core."""
