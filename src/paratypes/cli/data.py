"""`paratypes data`"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from paratypes.cli.console import print_message
from paratypes.cli.language_model import TrainingPrompt
from paratypes.core.errors import InputError
from paratypes.corpora.verdicts import read_paws, read_qqp, read_turl
from paratypes.io import STANDARD_STREAM, Row, validate_output_path, write_rows

app = Typer(help="Convert a public corpus to labelled pairs.", no_args_is_help=True)

_CorpusFile = Annotated[Path, Argument(metavar="FILE", help="The file in its published format.")]
_OutputFile = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The output file.")]


@app.command("etpc")
def convert_etpc(
    output_directory: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The directory for the three splits.")
    ],
    source: Annotated[
        str | None,
        Argument(metavar="SOURCE", help="ETPC's Corpus directory or its URL. Default: GitHub."),
    ] = None,
) -> None:
    """Download or read ETPC; write train, dev and test."""
    from paratypes.corpora.etpc import PUBLISHED_URL, get_split, read_etpc

    corpus = read_etpc(source or PUBLISHED_URL)
    output_directory.mkdir(parents=True, exist_ok=True)
    for split in ("train", "dev", "test"):
        if rows := [row for row in corpus.rows if get_split(row["id"]) == split]:
            write_rows(path := output_directory / f"{split}.jsonl", rows)
            print_message(f"pairs written to {path}: {len(rows):,}")
    if skipped_count := corpus.unannotated_count:
        missing = "".join(f"; {name} is missing" for name in corpus.missing_files)
        print_message(f"pairs skipped because they have no relations: {skipped_count:,}{missing}")
    if misaligned_count := sum(row["relations"] is None for row in corpus.rows):
        print_message(
            "pairs with types only, because their scopes do not match their text: "
            f"{misaligned_count:,}"
        )


@app.command("qqp")
def convert_qqp(input_path: _CorpusFile, output_path: _OutputFile = STANDARD_STREAM) -> None:
    """Convert a file of Quora Question Pairs."""
    _convert_corpus(read_qqp, input_path, output_path)


@app.command("paws")
def convert_paws(input_path: _CorpusFile, output_path: _OutputFile = STANDARD_STREAM) -> None:
    """Convert a labelled file of PAWS-Wiki."""
    _convert_corpus(read_paws, input_path, output_path)


@app.command("turl")
def convert_turl(input_path: _CorpusFile, output_path: _OutputFile = STANDARD_STREAM) -> None:
    """Convert a file of the Twitter URL corpus."""
    _convert_corpus(read_turl, input_path, output_path)


@app.command("chats")
def export_chats(
    input_paths: Annotated[list[Path], Argument(metavar="PAIRS...", help="Labelled pairs.")],
    output_path: _OutputFile = STANDARD_STREAM,
    prompt_style: TrainingPrompt = "brief",
) -> None:
    """Write labelled pairs as chat JSON Lines, to fine-tune a hosted language model."""
    from paratypes.llm.training_examples import read_training_examples

    validate_output_path(output_path, *input_paths)
    chats = read_training_examples(input_paths, prompt_style)
    write_rows(output_path, ({"messages": chat} for chat in chats))


def _convert_corpus(
    read_corpus: Callable[[Path], Iterator[Row | InputError]], input_path: Path, output_path: Path
) -> None:
    """Write the valid rows, and report each malformed one: the published files contain a few."""

    def read_valid_rows() -> Iterator[Row]:
        pair_count = 0
        for row in read_corpus(input_path):
            if isinstance(row, InputError):
                print_message(f"skipped: {row}")
            else:
                pair_count += 1
                yield row
        if not pair_count:
            raise InputError(f"{input_path} has no usable pair")
        print_message(f"pairs read: {pair_count:,}")

    output_path.parent.mkdir(parents=True, exist_ok=True)
    validate_output_path(output_path, input_path)
    write_rows(output_path, read_valid_rows())
