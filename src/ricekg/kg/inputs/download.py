"""Downloading the open databases. A download is checked like any added file before it replaces anything."""

import re
import time
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote, urlsplit

import requests

from ricekg.core.atomic import scratch_folder
from ricekg.core.folder import Folder
from ricekg.core.messages import RicekgError
from ricekg.core.progress import progress, say
from ricekg.files.text import MAX_BYTES
from ricekg.kg.inputs.intake import Added, arrivals
from ricekg.kg.inputs.registry import DOWNLOADABLE, RAP_RELEASE, SOURCES, source_named
from ricekg.kg.inputs.source import Part, Source

FAILED = "failed"
_PAUSES = (0.5, 2.0, None)
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504)


def fetch(
    folder: Folder,
    names: Sequence[str],
    release: str | None,
    mirror: str | None,
    addresses: Mapping[str, str],
) -> list[Added]:
    """One row per file. A failure is a row too, and leaves the other files and the previous copy alone."""
    if release and not re.fullmatch(r"\d{4}-\d\d-\d\d", release):
        raise RicekgError(f"A RAP-DB release is a date such as {RAP_RELEASE}, not {release!r}.")
    files = {
        f"{name}.{part.name}": (SOURCES[name], part)
        for name in DOWNLOADABLE
        for part in SOURCES[name].parts
        if part.address
    }
    for name in (*names, *addresses):
        if name.lower() not in files and (name in addresses or source_named(name).name not in DOWNLOADABLE):
            raise RicekgError(
                f"{name} cannot be fetched. Choose from: {', '.join(files)}, or a whole source."
            )
    wanted = {name.lower() for name in names or DOWNLOADABLE}
    overrides = {name.lower(): address for name, address in addresses.items()}
    outcomes = []
    for label, (source, part) in files.items():
        if wanted & {label, source.name}:
            address = str(part.address).format(release=release or RAP_RELEASE)
            if mirror:
                address = re.sub(r"^\w+://[^/]+", lambda _: mirror.rstrip("/"), address)
            outcomes.append(_fetch_file(folder, source, part, overrides.get(label, address)))
    return outcomes


def _fetch_file(folder: Folder, source: Source, part: Part, address: str) -> Added:
    try:
        with scratch_folder(folder.root) as scratch:
            name = re.sub(r"[^\w.-]", "_", unquote(urlsplit(address).path).rpartition("/")[2]).strip(".")[
                -100:
            ]
            file = Path(scratch, name if "." in name else f"{part.name}.txt")
            _download_with_retries(address, file, f"Fetching {source.name} {part.name}")
            try:
                with arrivals(folder, source) as arriving:
                    arriving.check(file, address, expected=part)
                    return arriving.admit()[0]
            except RicekgError as error:
                raise RicekgError(str(error).replace(str(file), address)) from error
    except (RicekgError, ValueError) as error:
        other_release = " or name another release with --rap-release," if source.name == "rapdb" else ""
        say(
            f"Could not fetch the {part.name} of {source.name}: {error}\n"
            f"  Any previous copy is intact. Try again,{other_release} or download {address} by hand "
            f"and run `ricekg add {source.name} FILE`."
        )
        return Added(source.name, part.name, address, None, f"{FAILED}: {error}")


def _download_with_retries(address: str, file: Path, label: str) -> None:
    for pause in _PAUSES:
        try:
            return _download(address, file, label)
        except requests.RequestException as error:
            status = error.response.status_code if error.response is not None else None
            cause = (
                f"HTTP {status}"
                if status
                else re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__).lower()
            )
            if pause is None or isinstance(error, ValueError) or status not in (None, *_PASSING_FAULTS):
                raise RicekgError(f"{cause}.") from error
            time.sleep(pause)
    return None


def _download(address: str, file: Path, label: str) -> None:
    headers = {"User-Agent": f"ricekg/{version('ricekg')}"}
    with requests.get(address, headers=headers, stream=True, timeout=(15, 120)) as response:
        response.raise_for_status()
        length = response.headers.get("Content-Length", "")
        with file.open("wb") as sink, progress(label) as report:
            for chunk in response.iter_content(2**16):
                sink.write(chunk)
                report(response.raw.tell(), int(length) if length.isdecimal() else None)
                if sink.tell() > MAX_BYTES:
                    raise RicekgError(f"it is over the limit of {MAX_BYTES // 2**20} MB.")
