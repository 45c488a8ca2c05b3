import json
import shlex
import subprocess

import pytest
from support.document_files import build_docx
from support.processes import COMMAND
from support.web import BINARY_HEADERS, create_client

from paratypes import Detection

OLD = "1. The rent is $900 a month.\n2. Pets are not allowed.\n3. The lease ends in May."
NEW = "1. The rent is $950 a month.\n2. The lease ends in May."


@pytest.fixture
def paths(tmp_path):
    (tmp_path / "old.txt").write_text(OLD, "utf-8")
    (tmp_path / "[bold]new.docx").write_bytes(build_docx(NEW))
    return tmp_path / "old.txt", tmp_path / "[bold]new.docx"


def test_diff_command_prints_redline_and_fails_on_effect(cli, paths):
    result = cli("diff", *paths, "--fail-on", "omits")
    assert result.exit_code == 3
    assert "The rent is $[-900-]{+950+} a month." in result.stdout
    assert "[-2. Pets are not allowed.-]" in result.stdout
    assert "[bold]new.docx: 2 edits change the content." in result.stdout


def test_diff_command_writes_html_and_prints_one_detection(cli, paths, tmp_path):
    result = cli("diff", *paths, "--json", "--html", tmp_path / "r.html", "--fail-on", "adds")
    detection = Detection.from_dict(json.loads(result.stdout))
    assert (result.exit_code, detection.text1, detection.paraphrase) == (0, OLD, False)
    assert "950</ins>" in (tmp_path / "r.html").read_text("utf-8")


def test_diff_routes_accept_text_and_uploaded_file(site):
    with create_client(site) as client:
        upload = client.post(
            "/api/read?name=new.docx", content=build_docx(NEW), headers=BINARY_HEADERS
        )
        row = {"id": 7, "text1": OLD, "text2": upload.json()}
        result, error = client.post("/api/diff", json=[row, {"text1": OLD}]).json()
        view = json.loads(client.post("/view/diff", json=row).text.splitlines()[-1])
    assert (result["id"], result["name2"], result["counts"]["deleted"]) == (7, "new.docx", 1)
    assert error["error"] == "text2: field required"
    assert view["html"] in view["report"]


@pytest.mark.slow
def test_git_difftool_shows_changed_and_added_files(tmp_path):
    def run_git(*arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    run_git("init")
    (tmp_path / "lease.docx").write_bytes(build_docx(OLD))
    run_git("add", ".")
    run_git("commit", "--no-gpg-sign", "-m", "Add the lease")
    (tmp_path / "lease.docx").write_bytes(build_docx(NEW))
    (tmp_path / "the annex.txt").write_text("The garden is shared.", "utf-8")
    run_git("add", ".")
    output = run_git("difftool", "-y", "-x", shlex.join([*COMMAND, "diff"]), "HEAD").stdout
    assert "lease.docx (old) → lease.docx (new): 2 edits change the content." in output
    assert "{+The garden is shared.+}" in output
