"""Fetch a data set's zip archive and unpack it, so that it appears whole or not at all."""

import shutil
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pooch
from tqdm import tqdm

from vosflow.errors import VosflowError
from vosflow.files import atomic, digest

# zipfile raises RuntimeError for an encrypted member or an unknown compression method.
BAD_ARCHIVE = (BadZipFile, zlib.error, EOFError, RuntimeError)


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
                pooch.HTTPDownloader(progressbar=True, chunk_size=2**16)(url, draft, None)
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
            if not zipped.namelist():
                raise BadZipFile("The archive is empty")
            # extractall drops ".." and a leading "/" from names, and makes no links.
            zipped.extractall(draft, tqdm(zipped.namelist(), desc="Unzipping", unit="file"))
    except BAD_ARCHIVE:
        archive.unlink()  # Kept, it would fail every later attempt too.
        raise
