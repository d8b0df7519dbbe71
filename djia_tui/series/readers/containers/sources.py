"""A file's bytes: read within the size limit, and unpacked."""

import bz2
import gzip
import io
import lzma
import os
import stat
import sys
import zipfile
import zlib
from functools import lru_cache
from pathlib import PurePosixPath
from typing import IO

from djia_tui.errors import InputError

SIZE_LIMIT = 2 * 10**9
"""Bytes, unpacked. Ten years of round-the-clock minute bars take about 0.4 GB."""

# Prices pack about fivefold. Far more than that is refused before it fills the memory.
_MOST_EXPANSION, _ALWAYS_UNPACKED = 200, 5 * 10**7

_COMPRESSIONS = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def contents(path: str) -> bytes:
    try:
        if path == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("Nothing is piped in. Pipe a file in, or give its name in place of '-'.")
            return _piped(sys.stdin.buffer)
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            require_within_limit(status.st_size)
            return file.read() if stat.S_ISREG(status.st_mode) else _drain(file)
    except FileNotFoundError:
        raise InputError("There is no such file. Check its name and folder.") from None
    except IsADirectoryError:
        raise InputError("This is a folder. Name a file in it.") from None
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror or error}.") from None


def unpacked(data: bytes) -> dict[str, bytes]:
    """The files of a zip archive by name; anything else, decompressed if need be, under the empty name."""
    try:
        for signature, opener in _COMPRESSIONS.items():
            if data.startswith(signature):
                packed = io.BytesIO(data)
                return {"": _drain(opener(packed), packed)}  # type: ignore[operator]
        if not data.startswith(_ZIP) or is_workbook(data):
            return {"": data}
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            return {name: archive.read(name) for name in names if not PurePosixPath(name).name.startswith(".")}
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"It cannot be unpacked ({error}). Download it again, or unpack it yourself.") from None


def is_workbook(data: bytes) -> bool:
    if not data.startswith(_ZIP):
        return data.startswith(_OLD_EXCEL)
    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except _DAMAGE as error:
        raise InputError(f"It is damaged or incomplete ({error}). Download it again.") from None
    require_within_limit(sum(entry.file_size for entry in entries), len(data))
    return any(entry.filename in ("[Content_Types].xml", "content.xml") for entry in entries)


@lru_cache(maxsize=1)
def _piped(stream: IO[bytes]) -> bytes:
    """Kept, since a pipe can be read only once and the answer to a question means reading again."""
    return _drain(stream)


def _drain(stream: IO[bytes], packed: IO[bytes] | None = None) -> bytes:
    collected = io.BytesIO()
    while block := stream.read(1 << 22):
        require_within_limit(collected.tell() + len(block), packed.tell() if packed else 0)
        collected.write(block)
    return collected.getvalue()


def require_within_limit(size: int, packed: int = 0) -> None:
    if size > SIZE_LIMIT:
        raise InputError(f"It holds more than the limit of {SIZE_LIMIT / 1e9:g} GB. Keep fewer rows or columns.")
    if packed and size > max(_ALWAYS_UNPACKED, _MOST_EXPANSION * packed):
        raise InputError(
            f"It unpacks to over {_MOST_EXPANSION} times its size, which is the limit. If it is sound, unpack it first."
        )
