"""What a user does after `pip install`, away from the checkout. It prints the version."""

import importlib.resources

import numpy as np

import warpmesh

a = np.arange(6).reshape(2, 3)
assert np.array_equal(warpmesh.gemm(a, a.T, config="fpga-tiny", engine="model").output, a @ a.T)
table = warpmesh.sweep({"workload": {"gemm": ["2x3x4", "4x4x4"]}}, engine="model")
assert table["macs"].tolist() == [24, 64]
assert all((importlib.resources.files(warpmesh) / name).is_file() for name in ["py.typed", "_native.pyi"])
print(warpmesh.__version__)
