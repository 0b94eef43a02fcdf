import logging
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ssp_jax.kernels.library import cpu_features, load_kernels


@pytest.mark.parametrize("flags", ["-mno-avx512f -mno-avxvnni", "-mno-avx512vnni"])
def test_the_kernels_for_older_cpus_are_right_too(flags):
    if "avx512_vnni" not in cpu_features():
        pytest.skip("this CPU is an older one itself")
    command = sys.executable, "-m", "pytest", "--quiet", Path(__file__).with_name("test_arithmetic.py")
    done = subprocess.run(command, env=os.environ | {"CXXFLAGS": flags}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "skipped" not in done.stdout


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false"])
def test_without_a_working_compiler_there_are_no_kernels_but_advice(compiler, monkeypatch, caplog):
    monkeypatch.setenv("CXX", compiler)
    with caplog.at_level(logging.INFO):
        assert load_kernels.__wrapped__() is None
    assert "With a C++ compiler" in caplog.text
