"""A fake JunimoServer for tests: `start()` runs one, and the pytest fixture `junimo` gives one to each test."""

from ._binaries import find_binary
from ._control import Control
from ._errors import JunimoError, UnsettledWarning, VerificationError
from ._stack import Stack, start

__all__ = ["Control", "JunimoError", "Stack", "UnsettledWarning", "VerificationError", "find_binary", "start"]
