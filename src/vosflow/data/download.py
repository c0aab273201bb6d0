"""Fetch a data set's zip archive and unpack it, so that it appears whole or not at all."""

import shutil
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import requests
from tqdm import tqdm

from vosflow.data.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES
from vosflow.errors import VosflowError
from vosflow.files import atomic, digest
from vosflow.progress import progress

# zipfile raises RuntimeError for an encrypted member or an unknown compression method.
BAD_ARCHIVE = (BadZipFile, zlib.error, EOFError, RuntimeError)

TOO_LARGE = f"It holds over {MAX_ARCHIVE_BYTES // 10**9} GB"

PATIENCE = 30
"""Seconds for which a server may be silent."""


def download(url: str, target: Path) -> None:
    """A failure is an OSError."""
    with requests.get(url, stream=True, timeout=PATIENCE) as reply, target.open("wb") as file:
        reply.raise_for_status()
        stated = int(reply.headers.get("Content-Length", 0))
        with progress("Downloading", stated, "B", unit_scale=True) as bar:
            for block in reply.iter_content(2**16):
                # A server may state no length, and never stop.
                if max(stated, file.tell()) > MAX_ARCHIVE_BYTES:
                    raise OSError(TOO_LARGE)
                bar.update(file.write(block))


def download_and_unzip(url: str, folder: Path) -> None:
    """Put the archive's top-level entries in `folder`, in place of any of the same name.

    No checksum is published for the archives, so the zip's own CRCs vouch for the contents.
    """
    # Outlives a failure, so that the next attempt finds the archive and clears what a kill left.
    workspace = folder / f".download-{digest(url)}"
    archive, unpacked = workspace / "archive.zip", workspace / "unpacked"
    try:
        if not archive.exists():
            with atomic(archive) as draft:
                download(url, draft)
        _unzip(archive, unpacked)
        for entry in sorted(unpacked.iterdir()):
            with atomic(folder / entry.name) as draft:
                entry.rename(draft)
        shutil.rmtree(workspace)
    except (OSError, *BAD_ARCHIVE) as error:
        raise VosflowError(
            f"Could not download and unzip {url} into {folder}: {error}. Run again, or download"
            " and unzip it yourself into a folder DIR and pass data=DIR."
        ) from error


def _unzip(archive: Path, target: Path) -> None:
    try:
        with ZipFile(archive) as zipped, atomic(target) as draft:
            if not 0 < len(zipped.infolist()) <= MAX_ARCHIVE_FILES:
                raise BadZipFile(f"The archive is empty, or has over {MAX_ARCHIVE_FILES:,} files")
            # zipfile reads no more of a member than the size that it states.
            if sum(member.file_size for member in zipped.infolist()) > MAX_ARCHIVE_BYTES:
                raise BadZipFile(TOO_LARGE)
            # extractall drops ".." and a leading "/" from names, and makes no links.
            zipped.extractall(draft, tqdm(zipped.namelist(), desc="Unzipping", unit="file"))
    except BAD_ARCHIVE:
        archive.unlink()  # Kept, it would fail every later attempt too.
        raise
