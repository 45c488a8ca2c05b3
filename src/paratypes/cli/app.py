"""The entry point: subcommand registration, logging setup and error reporting."""

import io
import os
import sys
import threading
import warnings
from functools import cache
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from paratypes.cli import (
    compare,
    data,
    detect,
    diff,
    evaluate,
    generate,
    options,
    profile,
    reproduce,
    serve,
    train,
    types,
)
from paratypes.cli.console import log_to_stderr, print_message
from paratypes.core.errors import NotEnglishWarning, ParatypesError
from paratypes.jobs.run import OutputWriteError

_EXIT_INTERRUPTED = 130  # 128 + SIGINT
_EXIT_BROKEN_PIPE = 141  # 128 + SIGPIPE


class _RootGroup(TyperGroup):
    """Prints log records while a subcommand runs, and reports expected errors in one line."""

    def invoke(self, ctx: Any) -> Any:
        try:
            with log_to_stderr():
                result = super().invoke(ctx)
            sys.stdout.flush()
        except OutputWriteError as error:
            # The finalizer of a partially written workbook would report the same error again.
            sys.unraisablehook = lambda _: None
            _exit_with_error(str(error))
        except ParatypesError as error:
            _exit_with_error(str(error))
        except BrokenPipeError:
            _exit_with_error("the output pipe was closed before the last row", _EXIT_BROKEN_PIPE)
        except OSError as error:
            cause = error.strerror or str(error)
            _exit_with_error(f"{error.filename}: {cause}" if error.filename else cause)
        except KeyboardInterrupt:
            _exit_with_error("interrupted", _EXIT_INTERRUPTED)
        return result


def _flush_stdout() -> None:
    try:
        sys.stdout.flush()
    except OSError:  # Python would retry the flush at exit and print a traceback
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _exit_with_error(message: str, exit_code: int = 1) -> NoReturn:
    _flush_stdout()
    print_message(f"error: {message}")
    raise typer.Exit(exit_code)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print(f"paratypes {version('paratypes')}")
        raise typer.Exit


def _declare_root_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Detect and generate paraphrases by linguistic type."""


app = typer.Typer(
    cls=_RootGroup,
    callback=_declare_root_options,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("detect", cls=options.RayCommand)(detect.run_detect)
app.command("generate", cls=options.RayCommand)(generate.run_generate)
app.command("compare")(compare.run_compare)
app.command("diff")(diff.run_diff)
app.command("profile", cls=options.RayCommand)(profile.run_profile)
app.command("serve")(serve.run_serve)
app.command("types")(types.list_types)
app.add_typer(data.app, name="data")
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")
app.command("reproduce")(reproduce.run_reproduce)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a non-UTF-8 locale must not abort a run
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.simplefilter("ignore", NotEnglishWarning)  # the results contain this warning
    print_once = cache(print_message)  # an input file may be read twice
    warnings.showwarning = lambda message, *_, **__: print_once(f"warning: {message}")
    try:
        # On Windows, Typer would expand ~, %NAME% and wildcards in the texts.
        app(prog_name="paratypes", windows_expand_args=False)
    except SystemExit as exit_request:
        exit_code = exit_request.code
        if isinstance(exit_code, int) and exit_code and threading.active_count() > 1:
            _flush_stdout()
            os._exit(exit_code)  # a normal exit would wait for the worker threads
        raise
