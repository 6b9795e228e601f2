"""`sentprune compress`."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.options import Jobs, Output, ParserName, Plugins
from sentprune.errors import SentpruneError, unknown_name

_BUDGET, _INPUT = "Budget (give at most one)", "Input"
_MODEL_HELP = (
    "A model file, or: [b]subtree[/b], a general default whose every cut is a classified phrase; "
    "[b]gentle[/b], the best for prose, captions and prompts (keeps about 3/4); "
    "[b]headline[/b], the best for the gist of a news sentence (about 40%); "
    "paper, mln, mln-no-srl and mcdonald, the papers' systems."
)


def register(app: typer.Typer) -> None:
    app.command()(compress)


def compress(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Documents; standard input if there are none."),
    ] = None,
    text: Annotated[
        str | None, typer.Option(help="Compress this text.", rich_help_panel=_INPUT)
    ] = None,
    lines: Annotated[
        bool,
        typer.Option(
            "--lines", help="One sentence a line; one line out for each.", rich_help_panel=_INPUT
        ),
    ] = False,
    input_format: Annotated[
        str | None,
        typer.Option(
            help="text, lines, markdown, srt, vtt, jsonl, csv, tsv or conllu; else by the suffix.",
            rich_help_panel=_INPUT,
        ),
    ] = None,
    field: Annotated[
        str | None,
        typer.Option(help="The JSON key or CSV column to compress.", rich_help_panel=_INPUT),
    ] = None,
    model: Annotated[str, typer.Option(metavar="NAME|PATH", help=_MODEL_HELP)] = "subtree",
    runs: Annotated[int, typer.Option(help="Compress the result again, up to N times in all.")] = 1,
    ratio: Annotated[
        float | None,
        typer.Option(help="The share of characters to keep, such as 0.6.", rich_help_panel=_BUDGET),
    ] = None,
    max_words: Annotated[
        int | None, typer.Option(help="Most words in a sentence.", rich_help_panel=_BUDGET)
    ] = None,
    max_chars: Annotated[
        int | None,
        typer.Option(help="Most characters in a sentence, with spaces.", rich_help_panel=_BUDGET),
    ] = None,
    max_cps: Annotated[
        float | None,
        typer.Option(help="Most characters a second in a subtitle.", rich_help_panel=_BUDGET),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="REGEX", help="Always keep what this matches. May be repeated."),
    ] = None,
    guards: Annotated[
        bool, typer.Option(help="Keep grammar, negations, conditions, hedges and units intact.")
    ] = True,
    parser: ParserName = None,
    plugins: Plugins = None,
    output_format: Annotated[
        str,
        typer.Option(
            "--format",
            metavar="text|jsonl|diff",
            help="The result; each removed span with its offsets; or the removals marked.",
        ),
    ] = "text",
    jobs: Jobs = None,
    output: Output = None,
) -> None:
    """Shorten sentences by deleting words."""
    import io
    from contextlib import nullcontext

    from sentprune.api import Compressor
    from sentprune.cli.views import VIEWS
    from sentprune.compressors.passage import Settings
    from sentprune.compressors.streaming import core_count
    from sentprune.documents import INPUT_FORMATS, guess_format
    from sentprune.progress import track
    from sentprune.storage.files import STDIN, open_output, open_text

    if text is not None and files:
        raise SentpruneError("There are both files and --text. Give one or the other.")
    if lines and input_format not in (None, "lines"):
        raise SentpruneError("There are both --lines and --input-format. Give one or the other.")
    if output_format not in VIEWS:
        raise unknown_name("format", output_format, VIEWS)
    if input_format not in (None, *INPUT_FORMATS):
        raise unknown_name("input format", str(input_format), INPUT_FORMATS)
    settings = Settings(runs, ratio, max_words, max_chars, keep or (), guards)
    settings.check_reading_speed(max_cps)
    for path in files or ():
        if path != STDIN and (path.is_dir() or not path.exists()):
            raise SentpruneError(f"There is no file {path}. Check the path, or use --text.")

    compressor = Compressor.load(model, parser=parser, plugins=plugins or ())
    jobs = jobs or core_count()
    with open_output(output) as out:
        for path in files or [STDIN]:
            name = (
                "--text" if text is not None else "standard input" if path == STDIN else str(path)
            )
            kind = "lines" if lines else input_format or guess_format(path)
            given = None if text is None else io.StringIO(_as_file(text), newline=None)
            with open_text(path) if given is None else nullcontext(given) as file:
                pieces = compressor.compress_stream(
                    file, name, kind, settings, field=field, max_cps=max_cps, jobs=jobs
                )
                shown = "\n"
                for piece in pieces if out.isatty() else track(pieces, name, "passages"):
                    out.write(view := VIEWS[output_format](piece, out.isatty()))
                    shown = view or shown
                if not shown.endswith("\n") and (len(files or ()) > 1 or out.isatty()):
                    out.write("\n")


def _as_file(text: str) -> str:
    """`--text` as a file would hold it: ending its line, and free of undecodable bytes."""
    import os

    from sentprune.storage.files import decode

    text = decode(os.fsencode(text))
    return text if not text or text.endswith("\n") else f"{text}\n"
