"""An installed copy must work without the checkout. It borrows this environment's dependencies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PIP = sys.executable, "-m", "pip", "--quiet"
OFFLINE = "--no-deps", "--no-index", "--no-build-isolation"


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installs(tmp_path_factory):
    """The folders into which pip installed a wheel, and a local git URL."""
    folder = tmp_path_factory.mktemp("packaging")
    source = folder / "source"
    shutil.copytree(ROOT / "ssp_jax", source / "ssp_jax", ignore=shutil.ignore_patterns("__pycache__"))
    for name in "setup.cfg", "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(ROOT / name, source)
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
    for command in ["init"], ["add", "."], ["commit", "-m", "test"]:
        run("git", *identity, *command, cwd=source)
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", folder / "git", f"git+{source.as_uri()}")
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, source)
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", folder / "wheel", *folder.glob("*.whl"))
    shutil.rmtree(source)
    return folder / "wheel", folder / "git"


def files(package):
    return {
        p.relative_to(package): p.read_bytes()
        for p in package.rglob("*")
        if p.is_file() and p.suffix != ".pyc"
    }


def test_both_installs_hold_every_file_of_the_package(installs):
    for site in installs:
        assert files(site / "ssp_jax") == files(ROOT / "ssp_jax")


def test_an_install_prepares_trains_and_translates_outside_the_checkout(
    installs, arguments, generated, tmp_path
):
    site = installs[0]
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": f"{site}:{ROOT / 'tests' / 'absent'}"}}
    assert run(sys.executable, site / "bin" / "ssp", "--version", **options).startswith("ssp ")

    files = {part: [str(generated / f"{part}.{side}") for side in ("de", "en")] for part in ("train", "dev")}
    languages = "--src-lang", "de", "--tgt-lang", "en"
    commands = [
        ["prepare", "--train", *files["train"], "--valid", *files["dev"], *languages, "--out", "data"],
        ["train", "tiny", "--data", "data", *arguments[3:], "checkpoint.every=40", "--out", "run"],
        ["translate", "run", "--beam", "1", "-o", "out.en"],
    ]
    program = "import ssp_jax.cli.main as cli\n"  # One process, since starting one takes seconds.
    program += f"assert cli.__file__.startswith({str(site)!r})\nassert not any(map(cli.main, {commands}))"
    run(sys.executable, "-c", program, input="Die Pumpe ist nass.\n" * 7, **options)
    assert (tmp_path / "out.en").read_text().startswith("The ")


def test_help_imports_nothing_heavy():
    code = "import sys\nfrom ssp_jax.cli.main import COMMANDS, main\n"
    code += "for command in COMMANDS:\n  try: main([command, '--help'])\n  except SystemExit: pass\n"
    code += "print('heavy:', sorted({'jax', 'tensorflow', 'torch'} & set(sys.modules)))"
    assert run(sys.executable, "-c", code).endswith("heavy: []\n")
