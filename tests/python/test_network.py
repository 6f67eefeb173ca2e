import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import warpmesh


def test_a_network_runs_many_times_and_agrees_with_the_command(repository):
    model, picture = repository / "examples/fashion.onnx", repository / "examples/shirt.npy"
    shirt = np.load(picture)
    first = warpmesh.infer(model, shirt, config="gemmini-int8", engine="model")
    options = ["--config=gemmini-int8", "--engine=model", "--out=y.npy"]
    subprocess.run(["warpmesh", "infer", model, "--input", picture, *options], check=True)
    np.testing.assert_array_equal(first.output, np.load("y.npy"), strict=True)

    network = warpmesh.Network(model, shapes=shirt.shape, calibration=shirt, config="gemmini-int8")
    with ThreadPoolExecutor() as threads:
        mirrored, again = threads.map(lambda it: network.run(it, engine="model"), [shirt[..., ::-1], shirt])
    np.testing.assert_array_equal(again.output, first.output)
    assert not np.array_equal(mirrored.output, first.output)
    assert list(again.outputs) == network.output_names
    assert [layer["name"] for layer in again.report["layers"]] == network.layer_names

    for inputs, words in [
        (np.concatenate([shirt, shirt]), "is 2x1x28x28, but the model takes 1x1x28x28"),
        ({"absent": shirt}, "no input `absent`"),
        ({}, "no input is given"),
        (shirt * np.nan, "is NaN, which an int8 unit cannot hold"),
    ]:
        with pytest.raises(warpmesh.InputError, match=words):
            network.run(inputs, engine="model")


def test_what_is_no_model_is_refused(repository):
    with pytest.raises(warpmesh.InputError, match="as an ONNX model"):
        warpmesh.infer(repository / "examples/shirt.npy")
    with pytest.raises(warpmesh.InputError, match="has free sizes"):
        warpmesh.infer(repository / "examples/fashion.onnx")
