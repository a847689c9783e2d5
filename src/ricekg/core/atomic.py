"""Writing a file so that readers see the old content or the new, never a part."""

import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ricekg.core.messages import RicekgError

# A temporary name tells which process of which machine made it, so a later one can clear up after a kill.
_MACHINE = f"{zlib.crc32(platform.node().encode()):08x}"
_TEMPORARY = re.compile(r"\.ricekg-(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,9})-[0-9a-f]{8}\.")
_SECONDS_UNTIL_ABANDONED = 86_400


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, and move it over `path` if the block succeeds."""
    temporary = _temporary(path.parent, path.name[-60:])
    try:
        with plain_disk_errors():
            yield temporary
        flush_to_disk(temporary)
        temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """An empty folder that lasts as long as the block."""
    scratch = _temporary(parent, "scratch")
    try:
        scratch.mkdir(parents=True)
        with plain_disk_errors():
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def plain_disk_errors() -> Iterator[None]:
    """Raise a full disk as an OSError, which polars wraps in an error of its own."""
    try:
        yield
    except (OSError, RicekgError):
        raise
    except Exception as error:
        if code := re.search(r"\(os error (\d+)\)", str(error)):
            raise OSError(int(code[1]), os.strerror(int(code[1]))) from error
        raise


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def clear_abandoned(folder: Path) -> None:
    """Delete the temporary files that killed processes left in `folder`."""
    for path in folder.glob(".ricekg-*"):
        with suppress(OSError):
            if not _is_abandoned(path):
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def _temporary(folder: Path, ending: str) -> Path:
    clear_abandoned(folder)
    return folder / f".ricekg-{_MACHINE}-{os.getpid()}-{secrets.token_hex(4)}.{ending}"


def _is_abandoned(path: Path) -> bool:
    import psutil

    if not (maker := _TEMPORARY.match(path.name)):
        return False
    if maker["machine"] == _MACHINE and not psutil.pid_exists(int(maker["process"])):
        return True
    return time.time() - path.stat().st_mtime > _SECONDS_UNTIL_ABANDONED
