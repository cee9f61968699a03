import click


@click.command()
def demo() -> None:
    """TODO"""


@click.command()
def chat() -> None:
    """TODO"""
