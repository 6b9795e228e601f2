"""Deciding, before any work, where the result of each input goes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sentprune.documents.document import Source
from sentprune.documents.formats import (
    RECORD_FORMATS,
    SUBTITLE_FORMATS,
    ReadOptions,
    guess_format,
    refuse_unread,
    suffix_of,
    unread_format,
)
from sentprune.errors import SentpruneError, warn
from sentprune.storage.files import STDIN, byte_order_mark, check_writable, open_bytes


@dataclass(frozen=True)
class Target:
    """One output, and the inputs that go into it."""

    path: Path | None
    """None for standard output."""
    sources: Sequence[Source]
    is_word: bool = False


def plan_targets(
    sources: Sequence[Source], output: str | Path | None, output_format: str, options: ReadOptions
) -> list[Target]:
    """One target for all the sources, or one for each file if `output` is a folder."""
    paths = [source for source in sources if isinstance(source, Path) and source != STDIN]
    for path in paths:
        if not path.exists():
            raise SentpruneError(f"There is no file {path}. Check the path, or use --text.")
        if not path.is_dir() and not options.input_format:
            refuse_unread(str(path), suffix_of(path), b"")
    folders = [path for path in paths if path.is_dir()]
    if output is None or Path(output) == STDIN:
        if folders:
            raise SentpruneError(f"{folders[0]} is a folder. Name one for the results with -o.")
        return [Target(None, sources)]
    is_new_folder = len(sources) > 1 and not Path(output).suffix and not Path(output).exists()
    if folders or is_new_folder or Path(output).is_dir() or str(output).endswith(("/", os.sep)):
        if len(paths) < len(sources):
            raise SentpruneError(f"Cannot write {output}: it is a folder. Name a file.")
        targets = list(_in_folder(paths, Path(output), output_format, options))
    else:
        targets = [_in_file(sources, Path(output), output_format, options)]
    _check_nothing_is_lost(targets, output_format, options)
    return targets


def _in_file(
    sources: Sequence[Source], path: Path, output_format: str, options: ReadOptions
) -> Target:
    first = sources[0] if isinstance(sources[0], Path) else STDIN
    is_word = len(sources) == 1 and options.format_of(first) == "docx" and output_format != "jsonl"
    if guess_format(path) == "docx" and not is_word:
        raise SentpruneError(
            f"Cannot write {path}: a .docx holds the text or diff of one .docx. "
            "Name a text file or a folder."
        )
    if (found := unread_format(suffix_of(path))) and suffix_of(path) != suffix_of(first):
        raise SentpruneError(f"Cannot write {path}: the result is not {found[0]}. Rename it.")
    is_text_name = suffix_of(path) in ("txt", "diff") or guess_format(path) not in ("text", "docx")
    return Target(path, sources, is_word and not is_text_name)


def _in_folder(
    paths: Sequence[Path], folder: Path, output_format: str, options: ReadOptions
) -> Iterator[Target]:
    if folder.exists() and not folder.is_dir():
        raise SentpruneError(f"Cannot write into {folder}: it is a file. Name a folder.")
    for path in paths:
        files = _documents_in(path, folder, options) if path.is_dir() else [path]
        if not files:
            raise SentpruneError(f"{path} holds no document to compress. Name another folder.")
        for file in files:
            name = file.relative_to(path) if path.is_dir() else file.name
            is_word = options.format_of(file) == "docx" and output_format != "jsonl"
            ending = "" if is_word or output_format == "text" else f".{output_format}"
            yield Target(folder / f"{name}{ending}", [file], is_word)


def _documents_in(folder: Path, output: Path, options: ReadOptions) -> list[Path]:
    """Its files at any depth, less hidden ones, earlier results and those with no reader."""
    files = []
    for root, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and Path(root, name).resolve() != output.resolve()
        ]
        files += [Path(root, name) for name in names if not name.startswith((".", "~$"))]
    documents = []
    for file in sorted(filter(Path.is_file, files)):
        input_format = options.format_of(file)
        if found := unread_format(suffix_of(file)):
            warn(f"{file} is left out: it is {found[0]}, which sentprune does not read.")
        elif guess_format(file) == "text" and suffix_of(file) != "txt" and _is_binary(file):
            warn(f"{file} is left out: it is not text.")
        elif input_format in RECORD_FORMATS and options.field is None:
            warn(f"{file} is left out: it holds records. Name their text with --field.")
        elif input_format not in SUBTITLE_FORMATS and options.max_cps is not None:
            warn(f"{file} is left out: --max-cps is for subtitles.")
        else:
            documents.append(file)
    return documents


def _is_binary(path: Path) -> bool:
    with open_bytes(path) as stream:
        return b"\0" in stream.peek(1) and not byte_order_mark(stream)


def _check_nothing_is_lost(
    targets: Sequence[Target], output_format: str, options: ReadOptions
) -> None:
    """No result may replace another, or an input unless it is that input's shorter form."""
    inputs = {s.resolve() for target in targets for s in target.sources if isinstance(s, Path)}
    written: dict[Path, Target] = {}
    for target in targets:
        assert target.path is not None
        check_writable(target.path)
        path = target.path.resolve()
        if (other := written.setdefault(path, target)) is not target:
            raise SentpruneError(
                f"{other.sources[0]!s} and {target.sources[0]!s} would both be written to "
                f"{target.path}. Rename one, or give the folder that holds them."
            )
        own = [source.resolve() for source in target.sources if isinstance(source, Path)]
        is_text = output_format == "text" and options.format_of(path) not in ("conllu", "docx")
        if path in inputs and not (path in own and (is_text or target.is_word)):
            raise SentpruneError(
                f"Cannot write {target.path}: it is an input, and the result is not a shorter "
                "form of it. Name another path."
            )
