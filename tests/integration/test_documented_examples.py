"""Run the Python and shell blocks of README.md and docs/*.md, on tiny input files."""

import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent
from threading import Timer
from typing import NamedTuple

import docx
import openpyxl
import pytest
from fpdf import FPDF
from support.chat_server import run_chat_server
from typer.main import get_command

from paratypes.cli.app import app

REPOSITORY = Path(__file__).parents[2]
MODEL_FIXTURES = REPOSITORY / "tests/regression/format1"
TIMEOUT_SECONDS = 300

# Shell commands that are not run. Their `paratypes` arguments are still parsed.
EXCLUDED_COMMANDS = {
    r"^(pip|uv|pyenv|python[\d.]* -m venv|\. \S+/activate|pytest)\b": "installs, or runs pytest",
    r"\bray (start|get-auth-token)|RAY_AUTH_MODE|--ray [\d.]+:": "needs several machines",
    r"--device cuda|^torchrun ": "needs a GPU",
    r"^paratypes (train|reproduce) (?!.*--start-from)": "trains a full-size model",
    r"--llm (HuggingFaceTB/|tuned)": "needs a full-size language model",
    r"--endpoint (https://|http://127\.0\.0\.1:11434)": "needs a provider's server",
    r"^paratypes data etpc --output": "downloads from GitHub",
    r"^python benchmarks/": "measures for minutes, or needs a judge's verdicts",
}
# A command without shell syntax runs in this process, which saves the interpreter's start-up time.
IN_PROCESS_COMMAND = re.compile(r"paratypes (?!serve)[^|<>{}$*;&`~]+")
USES_GENERATOR = re.compile(
    r"\b(generate|Generator|augment|measure_robustness)\b|evaluate generator"
)

SOURCE_TEXT = (
    "The lighthouse at Skerry Point was built by local masons in 1871. "
    "A violent gale destroyed the original lantern during the winter of 1902."
)
PAIR = {"text1": "They buy a house.", "text2": "They purchase a house."}
PAIR_LINE = json.dumps(PAIR) + "\n"
LABELLED_LINE = json.dumps(PAIR | {"paraphrase": True}) + "\n"
UTTERANCE = {"intent": "Shop", "text": "Buy milk", "slots": [{"name": "item", "span": [4, 8]}]}
TEXT_FILES = {
    "source.txt": SOURCE_TEXT,
    "readings/source.txt": SOURCE_TEXT,
    "essays/ana.txt": SOURCE_TEXT,
    "lease-v1.txt": "1. The rent is $900 a month.\n2. Pets are not allowed.\n",
    "lease-v2.txt": "1. The rent is $950 a month.\n",
    "pairs.csv": "text1,text2\nThey buy a house.,They purchase a house.\n",
    "reference.txt": "They buy a house.\nWe met on Monday.\n",
    "baseline.txt": "They sell a house.\nWe met.\n",
    "system.txt": "They purchase a house.\nWe met on Monday.\n",
    "corrections.marked.txt": "modal! || You [may] pay. || You [can] pay.\n",
    "held-out.marked.txt": "modal! || We [may] go. || We [can] go.\n",
    "ours.jsonl": PAIR_LINE,
    "theirs.jsonl": PAIR_LINE,
    "requests.jsonl": '{"text": "We met on Monday.", "types": ["order"]}\n',
    "utterances.jsonl": json.dumps(UTTERANCE) + "\n",
    "results.jsonl": '{"paraphrase": true}\n',
    "corpus/dev/multiple.txt": "synonym || They [buy] a house. || They [purchase] a house.\n",
    "corpus/train/pairs.txt": "order || We met [on Monday]. || [On Monday], we met.\n",
    "data/etpc/dev.jsonl": (MODEL_FIXTURES / "corpora/etpc.jsonl").read_text("utf-8"),
    "data/qqp/dev.jsonl": LABELLED_LINE,
    "data/paws/dev.jsonl": LABELLED_LINE,
    "quora_duplicate_questions.tsv": "question1\tquestion2\tis_duplicate\nWho won?\tWho lost?\t0\n",
    "final/train.tsv": "sentence1\tsentence2\tlabel\nAnn paid Bo .\tBo paid Ann .\t0\n",
    "Twitter_URL_Corpus_train.txt": "Shop shuts today\tShop closes today\t(6,6)\n",
}


class Example(NamedTuple):
    location: str
    language: str
    code: str


def find_examples():
    fence = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
    languages = {"sh": "sh", "bash": "sh", "shell": "sh", "python": "python", "py": "python"}
    for path in [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]:
        blocks = [
            block for block in fence.findall(path.read_text("utf-8")) if block[0] in languages
        ]
        for number, (language, code) in enumerate(blocks, 1):
            yield Example(f"{path.name}-{number}", languages[language], dedent(code))


def split_commands(code):
    """Split a shell block at line ends and `&&`, and drop its comments."""
    lines = re.sub(r"(^|\s)# .*", "", code.replace("\\\n", " ")).replace(" && ", "\n").splitlines()
    return [line.strip() for line in lines if line.strip()]


def select_runnable_commands(code):
    return [
        command
        for command in split_commands(code)
        if not any(re.search(pattern, command) for pattern in EXCLUDED_COMMANDS)
    ]


def create_parameter(example, code):
    marks = [pytest.mark.network] if USES_GENERATOR.search(code) else []
    return pytest.param(code, id=example.location, marks=marks)


EXAMPLES = list(find_examples())
SHELL_EXAMPLES = [example for example in EXAMPLES if example.language == "sh"]
PYTHON_PARAMETERS = [
    create_parameter(example, example.code) for example in EXAMPLES if example.language == "python"
]
SHELL_PARAMETERS = [
    create_parameter(example, "\n".join(commands))
    for example in SHELL_EXAMPLES
    if (commands := select_runnable_commands(example.code))
]


@pytest.fixture(scope="module")
def chat_url():
    with run_chat_server("Paraphrase: yes") as server:
        yield server.url.removesuffix("/v1")


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    """Change to a directory with the files and models that the examples name."""
    monkeypatch.chdir(tmp_path)
    for name, content in TEXT_FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, "utf-8")
    Path("docs").mkdir()
    Path("pairs.jsonl.gz").write_bytes(gzip.compress(PAIR_LINE.encode()))
    essay = SOURCE_TEXT.replace("violent", "fierce")
    document = docx.Document()
    document.add_paragraph(essay)
    document.save("essay.docx")
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.multi_cell(0, text=essay)
    pdf.output("essay.pdf")
    workbook = openpyxl.Workbook()
    workbook.active.append(["before", "after"])
    workbook.active.append(list(PAIR.values()))
    workbook.save("edits.xlsx")
    shutil.copytree(MODEL_FIXTURES / "detector", "my-detector")
    shutil.copytree(MODEL_FIXTURES / "generator", "my-generator")
    shutil.copytree(MODEL_FIXTURES / "base", "base")
    shutil.copytree(MODEL_FIXTURES / "encoder", "encoder")


@pytest.fixture
def prepare_code(working_directory, chat_url, request):
    """Return a function that points an example at the test's own servers and cache."""

    def substitute_test_servers(code):
        if request.node.get_closest_marker("network"):
            request.getfixturevalue("generator")  # downloads the base model
        if "localhost:8000" in code:
            site = request.getfixturevalue("site")
            code = re.sub(r"(http://)?localhost:8000", site, code)
        for pattern, replacement in {
            r"http://127\.0\.0\.1:8080": chat_url,
            r"^curl ": "curl --silent --show-error --fail --noproxy 127.0.0.1 ",
            r"^paratypes serve\b.*": r"\g<0> --port 0",
            r"^paratypes evaluate generator .*": r"\g<0> --bertscore none",  # a 500 MB download
            "--start-from shipped": "--start-from my-detector",  # exports in seconds
            r"^paratypes .*--model my-generator": r"PARATYPES_CACHE=cache \g<0>",
        }.items():
            code = re.sub(pattern, replacement, code, flags=re.MULTILINE)
        return code

    return substitute_test_servers


def run_shell_command(command):
    """Return the standard error of `command`, which must succeed. A server must start."""
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": search_path}
    if not command.startswith("paratypes serve"):
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
        assert result.returncode == 0, f"{command}\n{result.stderr}"
        return result.stderr
    with subprocess.Popen(
        shlex.split(command), env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        timeout = Timer(TIMEOUT_SECONDS, server.kill)
        timeout.start()
        try:
            first_line = server.stderr.readline()
        finally:
            timeout.cancel()
            server.kill()
    assert "http://127.0.0.1:" in first_line
    return first_line


def parse_arguments(arguments):
    """Parse the arguments of `paratypes` without running it; raise on a usage error."""
    command = get_command(app)
    while arguments and arguments[0] in getattr(command, "commands", {}):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    assert not hasattr(command, "commands"), f"no subcommand in {arguments}"
    command.make_context(command.name, arguments).close()


@pytest.mark.slow
@pytest.mark.parametrize("code", PYTHON_PARAMETERS)
def test_python_example_runs_without_error(code, prepare_code):
    exec(compile(prepare_code(code), "<example>", "exec"), {"__name__": "__main__"})


@pytest.mark.slow
@pytest.mark.parametrize("code", SHELL_PARAMETERS)
def test_shell_example_runs_without_error_or_warning(code, prepare_code, cli):
    for command in prepare_code(code).splitlines():
        if IN_PROCESS_COMMAND.fullmatch(command):
            result = cli(*shlex.split(command)[1:])
            assert result.exit_code == 0, f"{command}\n{result.stderr}"
            stderr = result.stderr
        else:
            stderr = run_shell_command(command)
        assert "warning:" not in stderr.lower(), command


@pytest.mark.parametrize("example", SHELL_EXAMPLES, ids=lambda example: example.location)
def test_shell_example_names_existing_commands_flags_and_scripts(example):
    for command in split_commands(example.code):
        words = shlex.split(re.sub(r" > \S+$", "", command))
        if "paratypes" in words and words[0] not in ("pip", "uv"):
            parse_arguments(words[words.index("paratypes") + 1 :])
        for word in words:
            if word.startswith(("benchmarks/", "recipes/")):
                assert (REPOSITORY / word).is_file()


@pytest.mark.parametrize("pattern", EXCLUDED_COMMANDS)
def test_exclusion_matches_a_documented_command(pattern):
    commands = [command for example in SHELL_EXAMPLES for command in split_commands(example.code)]
    assert any(re.search(pattern, command) for command in commands)


def test_find_examples_finds_readme_blocks_in_both_languages():
    languages = {example.language for example in EXAMPLES if example.location.startswith("README")}
    assert languages == {"sh", "python"}
