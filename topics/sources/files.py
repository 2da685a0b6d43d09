"""From paths, folders and globs to unpacked files."""

import bz2
import glob
import gzip
import lzma
import re
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath
from typing import Any

from ..errors import HopperdError, RejectedDocumentError
from .items import BadRecord
from .streams import BombError, Member, blaming_the_input, damaged, metered

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STDIN = Path("-")
MAX_LAYERS = 4

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}


def find_files(paths: Iterable[str | Path]) -> list[Path]:
    """Every file that `paths` name, once each. Folders and globs are in name order, without hidden files."""
    files: list[Path] = []
    for given in paths:
        path = Path(given).expanduser()
        if path == STDIN:
            files.append(path)
            continue
        # Path.glob takes no absolute pattern.
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        found = [file for match in matches for file in _files_under(match)]
        if not found:
            raise HopperdError(f"No file at {given}: name a file, a folder, a glob, or - for standard input.")
        files += found
    return list(dict.fromkeys(files))


def unpack(member: Member, layer: int = 0) -> Iterator[Member | BadRecord]:
    """The plain files within `member`, or just itself. Each is valid until the next is asked for."""
    if layer > MAX_LAYERS:
        raise BombError(f"is packed more than {MAX_LAYERS} layers deep")
    head = member.head()
    decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if re.match(magic, head)), None)
    contents: Iterable[tuple[str, Any]]
    if decompress:
        contents = [(member.name, decompress(member.stream))]
    elif head.startswith(b"PK\x03\x04") and not member.name.lower().endswith((".xlsx", ".docx", ".ods")):
        contents = _zip_contents(member)
    elif head[257:263] in (b"ustar\0", b"ustar "):
        contents = _tar_contents(member)
    else:
        yield member
        return
    for name, stream in contents:
        inner = Member(name, metered(stream, member.expansion.add_unpacked), member.expansion)
        try:
            yield from unpack(inner, layer + 1)
        except BombError:
            raise
        except RejectedDocumentError as error:
            yield BadRecord(name, error.reason, error.detail)


def _files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(each for each in path.rglob("*") if each.is_file() and _is_shown(each.relative_to(path)))


def _is_shown(path: PurePath) -> bool:
    return not any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)


def _zip_contents(member: Member) -> Iterator[tuple[str, Any]]:
    with blaming_the_input(), member.random_access() as file, zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            if not info.is_dir() and _is_shown(PurePath(info.filename)):
                # A member that is not deflated is unpacked in one piece, so charge for it beforehand.
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    member.expansion.expect(info.compress_size, info.file_size)
                with archive.open(info) as stream:
                    yield f"{member.name}/{info.filename}", stream


def _tar_contents(member: Member) -> Iterator[tuple[str, Any]]:
    with blaming_the_input(), tarfile.open(fileobj=member.stream, mode="r|") as archive:
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # else it keeps every header
            if info.isfile() and _is_shown(PurePath(info.name)):
                yield f"{member.name}/{info.name}", archive.extractfile(info)
        # tarfile stops quietly at a header that is cut short. A whole archive ends in two empty blocks.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise damaged("the archive has no end marker")
