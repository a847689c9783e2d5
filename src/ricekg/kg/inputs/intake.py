"""Taking files into a workspace. A file is read in full first, so a bad one changes nothing."""

import io
import re
import tarfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ricekg.core.atomic import flush_to_disk, scratch_folder
from ricekg.core.fingerprint import digest
from ricekg.core.folder import Folder
from ricekg.core.messages import RicekgError
from ricekg.core.progress import progress, say
from ricekg.crawler.archive import open_archive, timestamp
from ricekg.files.sheets import head_of
from ricekg.files.text import read_bytes
from ricekg.kg.inputs.catalog import Input, read_catalog, write_catalog
from ricekg.kg.inputs.loading import cached_records
from ricekg.kg.inputs.registry import SOURCES
from ricekg.kg.inputs.source import Part, RawFile, Source

_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype|html|head|body|!--)", re.IGNORECASE)
_PIPED = "standard-input"
_DATE = r"\d{4}-\d\d-\d\d"


class UnknownFile(RicekgError):
    """Raised for a file that is none of a source's parts. Inside a folder, such a file is passed over."""


@dataclass(frozen=True)
class Added:
    """`outcome` is added, replaced, unchanged, or why the file was not taken."""

    source: str
    part: str | None
    file: str
    records: int | None
    outcome: str


def add_files(folder: Folder, source: Source, paths: Sequence[Path]) -> list[Added]:
    files = list(_files_in(paths))
    are_pages = files and all(file.suffix.lower() in (".htm", ".html") for file, _ in files)
    if not source.parts or (source.name == "varieties" and are_pages):
        return _add_pages(folder, files)
    passed_over = []
    with arrivals(folder, source) as arriving, progress(f"Reading {source.name}") as report:
        for done, (file, is_named) in enumerate(files):
            try:
                arriving.check(file, str(file.resolve()))
            except RicekgError as error:
                # One scan should not keep a library of papers out.
                if is_named or not (isinstance(error, UnknownFile) or source.parts[0].suffixes):
                    raise
                passed_over.append(Added(source.name, None, str(file), None, f"skipped: {error}"))
            report(done + 1, len(files))
        added = arriving.admit()
    if not added:
        reason = passed_over[0].outcome.removeprefix("skipped: ") if passed_over else "Check the path."
        raise RicekgError(f"No {source.name} file was found in {', '.join(map(str, paths))}. {reason}")
    return added + passed_over


@contextmanager
def arrivals(folder: Folder, source: Source) -> Iterator["Arrivals"]:
    with scratch_folder(folder.root) as waiting:
        yield Arrivals(folder, source, waiting)


class Arrivals:
    """Files that wait beside the inputs until all of them have been read."""

    def __init__(self, folder: Folder, source: Source, waiting: Path) -> None:
        self._folder, self._source, self._waiting = folder, source, waiting
        self._checked: list[Input] = []

    def check(self, file: Path, origin: str, expected: Part | None = None) -> None:
        source = self._source
        data, name = read_bytes(file), _PIPED if str(file) == "-" else file.name.removesuffix(".gz")
        # A name in another encoding than the system's, as from a Windows zip, cannot be stored as it is.
        name, origin = (text.encode(errors="backslashreplace").decode() for text in (name, origin))
        if data[257:262] == b"ustar":
            data, name = _locus_file(data, name), f"{name.removesuffix('.tar')}_locus.gff"
        head = "" if source.parts[0].suffixes else head_of(data, origin)
        part = _identify(source, name, head, origin)
        if expected and part != expected:
            raise RicekgError(f"{origin} holds the {part.name} of {source.name}, not its {expected.name}.")
        content = digest(data)
        copy = self._waiting / content / name
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(data)
        try:
            records = len(cached_records(self._folder, source, part, RawFile(name, copy), content))
        except RicekgError as error:
            raise RicekgError(str(error).replace(str(copy), origin)) from error
        if not records:
            raise RicekgError(
                f"{origin} holds no {source.name} records. If it is truncated, download it again."
            )
        dated = re.search(rf"(?m)^data-version: *\S*?({_DATE})", head) or re.search(f"({_DATE})", name)
        version = dated[1] if dated else f"content {content[:8]}"
        self._checked.append(
            Input(source.name, part.name, name, content, version, records, origin, timestamp()[:19])
        )

    def admit(self) -> list[Added]:
        """Enter the checked files in the catalog, all or none."""
        with self._folder.lock():
            held = {_place(item): item for item in read_catalog(self._folder)}
            new: dict[tuple[str, ...], Input] = {}
            for item in self._checked:
                if (rival := new.setdefault(_place(item), item)).digest != item.digest:
                    raise RicekgError(
                        f"{rival.origin} and {item.origin} are both the {item.part}. Add only one."
                    )
            outcomes = [
                Added(item.source, item.part, item.origin, item.records, _outcome(item, held.get(place)))
                for place, item in new.items()
            ]
            if not self._folder.catalog.exists():
                write_catalog(self._folder, list(held.values()))
            for item in new.values():
                if (copy := self._waiting / item.digest / item.name).exists():
                    item.path(self._folder).parent.mkdir(parents=True, exist_ok=True)
                    flush_to_disk(copy)
                    copy.replace(item.path(self._folder))
            write_catalog(self._folder, list((held | new).values()))
        return outcomes


def _takes_many(item: Input) -> bool:
    return SOURCES[item.source].part(item.part).many


def _place(item: Input) -> tuple[str, ...]:
    """A file replaces the one that holds its place."""
    own = item.digest if item.name == _PIPED else item.origin
    return (item.source, item.part, own if _takes_many(item) else "")


def _outcome(item: Input, old: Input | None) -> str:
    if old is None:
        return "added"
    if not _takes_many(item) and item.records < old.records / 2:
        raise RicekgError(
            f"{item.origin} holds {item.records:,} records and the copy in use {old.records:,}, "
            f"so it looks truncated. If it is not, run `ricekg remove {item.source} {item.part}` first."
        )
    return "unchanged" if old.digest == item.digest else f"replaced {old.name}"


def _files_in(paths: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether the user named it rather than its folder."""
    for path in paths:
        if not path.is_dir():
            yield path, True
            continue
        for file in sorted(path.rglob("*")):
            if file.is_file() and not any(
                step.startswith((".", "~$")) for step in file.relative_to(path).parts
            ):
                yield file, False


def _identify(source: Source, name: str, head: str, origin: str) -> Part:
    for part in source.parts:
        if part.suffixes:
            if name == _PIPED or name.lower().endswith(part.suffixes):
                return part
            raise UnknownFile(f"{origin} is not one of {', '.join(part.suffixes)}. Save it as one of these.")
        if _HTML.match(head):
            raise UnknownFile(f"{origin} is a web page, not {source.name} data. Download the file itself.")
        if re.search(part.signature, re.sub(r"(?m)^(.{2000}).+", r"\1", head), re.IGNORECASE | re.MULTILINE):
            return part
    if not head.strip():
        raise UnknownFile(f"{origin} is empty. Download or copy it again.")
    first_line = head.strip().partition("\n")[0][:60]
    raise UnknownFile(
        f"{origin} is none of the files of {source.name} ({', '.join(part.name for part in source.parts)}). "
        f"It begins {first_line!r}. Check the kind, and add the file as it was published."
    )


def _locus_file(archive: bytes, name: str) -> bytes:
    try:
        with tarfile.open(fileobj=io.BytesIO(archive)) as bundle:
            for member in bundle:
                if member.name.rpartition("/")[2] == "locus.gff" and (content := bundle.extractfile(member)):
                    return content.read()
    except tarfile.TarError as error:
        raise RicekgError(f"{name} is truncated or damaged ({error}). Download it again.") from error
    raise UnknownFile(f"{name} holds no locus.gff. Unpack it, and add the files you need.")


def _add_pages(folder: Folder, files: list[tuple[Path, bool]]) -> list[Added]:
    from ricekg.crawler.saved import SUFFIXES, saved_page

    wanted = [file for file, is_named in files if is_named or file.suffix.lower() in SUFFIXES]
    pages = []
    with progress("Reading pages") as report:
        for file in wanted:
            pages.append(saved_page(file))
            report(len(pages), len(wanted))
    failed = [(file, page.problem) for file, page in zip(wanted, pages, strict=True) if page.problem]
    if len(failed) == len(pages):
        reason = f"{failed[0][0]}: {failed[0][1]}" if failed else "there is no .htm file"
        raise RicekgError(
            f"No ricedata.cn gene page was found ({reason}). Save pages as HTML and add their folder."
        )
    with open_archive(folder.pages) as archive:
        archive.store(*pages)
    if len(files) > len(wanted):
        say(f"Passed over {len(files) - len(wanted):,} file(s) that are not HTML.")
    sound = Counter(page.kind for page in pages if not page.problem)
    return [
        *(
            Added("ricedata", f"{kind} pages", f"{count:,} file(s)", count, "added")
            for kind, count in sound.items()
        ),
        *(
            Added("ricedata", "gene pages", str(file), 0, f"kept, but does not parse: {why}")
            for file, why in failed
        ),
    ]
