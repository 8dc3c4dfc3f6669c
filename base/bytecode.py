"""Which Python a .pyc file was compiled for."""


def compiled_for(magic: bytes) -> str | None:
    """As in "Python 3.11", from the file's first four bytes. None if it is no .pyc."""
    if magic[2:4] != b"\r\n":
        return None
    # From 3.11 on, each release of Python numbers its bytecode from 2900 + 50 × its minor version.
    minor = (int.from_bytes(magic[:2], "little") - 2900) // 50
    return f"Python 3.{minor}" if 11 <= minor < 50 else "an older Python"
