class Refused(Exception):
    """The server or the panel said no."""


class Unreachable(Exception):
    """There was no usable answer."""
