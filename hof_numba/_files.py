"""Writing results so that a failure leaves no file half written."""

import os
import uuid
from collections.abc import Mapping
from pathlib import Path


def write_files(contents: Mapping[Path, bytes]) -> list[Path]:
    """Write every file under a temporary name first, and only then put them all in place."""
    for path in contents:
        if path.is_dir():
            raise IsADirectoryError(f"Cannot write {path}: a folder has that name.")
        check_folder(path.parent)
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".{uuid.uuid4().hex}.part")
            drafts[path].write_bytes(content)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:  # it names the draft, or no file at all
        failure = type(error)(f"Cannot write {path}: {error.strerror or error}.")
        failure.errno = error.errno
        raise failure from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    return list(contents)


def is_same_file(path: Path, other: Path) -> bool:
    """Also through links, and where the file system ignores letter case."""
    if path.exists() and other.exists():
        return path.samefile(other)
    return path.resolve() == other.resolve()


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be made or written, before any long work."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise NotADirectoryError(f"Cannot write into {folder}: {nearest} is a file, not a folder.")
    if not os.access(nearest, os.W_OK):
        raise PermissionError(f"Cannot write into {folder}: no permission for {nearest}.")
