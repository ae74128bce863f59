"""Reading files as people save them, and writing them atomically."""

from socialrl.files.errors import InputError
from socialrl.files.writing import write_atomically

__all__ = ["InputError", "write_atomically"]
