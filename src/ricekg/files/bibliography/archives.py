"""The files inside a zip or tar archive."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from ricekg.core.messages import RicekgError, _, phrase
from ricekg.files.text import MAX_BYTES, check_size, decode, over_limit

MOST_FILES = 20_000
_NAME_IS_UTF_8 = 0x800


def members(data: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    """Each file's path in the archive and its content, without hidden files. Nothing is written to disk."""
    try:
        for path, content in (_tar_members if data[257:262] == b"ustar" else _zip_members)(data, name):
            if not any(
                step.startswith((".", "~$", "__MACOSX")) and step != ".."
                for step in PurePosixPath(path).parts
            ):
                yield path, content
    # zipfile raises RuntimeError for a password, and for a method of packing that it lacks.
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise RicekgError(
            "bad_archive",
            "{name} is damaged, has a password or is packed unusually. Unpack it, and give the folder.",
            name=name,
        ) from error


def _zip_members(data: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = [file for file in archive.infolist() if not file.is_dir()]
        _check_limits([file.file_size for file in files], name)
        for file in files:
            # Windows stores names in the system's encoding, which zipfile takes for cp437.
            is_marked = file.flag_bits & _NAME_IS_UTF_8
            path = (
                file.filename
                if is_marked
                else decode(file.filename.encode("cp437"), name, ["gb18030"], "replace")
            )
            with archive.open(file) as content:
                yield path.replace("\\", "/"), content.read(file.file_size + 1)


def _tar_members(data: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
        files = [file for file in archive if file.isfile()]
        _check_limits([file.size for file in files], name)
        for file in files:
            if content := archive.extractfile(file):
                yield file.name, content.read()


def _check_limits(sizes: list[int], name: str) -> None:
    if len(sizes) > MOST_FILES:
        raise over_limit(name, phrase("{n:,} files", n=MOST_FILES))
    check_size(sum(sizes), MAX_BYTES, _("{name}, unpacked,", name=name))
