import pytest

from ssp_jax.kernels.library import load_kernels


@pytest.fixture(autouse=True)
def _kernels():
    if load_kernels() is None:
        pytest.skip("needs an x86 CPU with AVX2, and a C++ compiler")
