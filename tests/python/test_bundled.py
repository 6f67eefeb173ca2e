import json
import subprocess
import time

import ml_dtypes
import numpy as np
import pytest

import warpmesh

TINY = {"config": "fpga-tiny", "engine": "model"}


def test_an_integer_product_is_exact_and_has_the_commands_report(random):
    a, b = random.integers(-128, 128, (5, 7), np.int8), random.integers(-128, 128, (7, 6), np.int8)
    run = warpmesh.gemm(a, b, **TINY)
    np.testing.assert_array_equal(run.output, a.astype(np.int32) @ b, strict=True)
    assert run.output.flags.writeable

    np.save("a.npy", a)
    np.save("b.npy", b)
    subprocess.run("warpmesh gemm a.npy b.npy --config fpga-tiny --engine model --report r", shell=True, check=True)
    with open("r") as file:
        assert {**json.load(file), "host_seconds": 0} == {**run.report, "host_seconds": 0}


@pytest.mark.parametrize(
    ("element", "dtype"), [("fp32", np.float32), ("fp16", np.float16), ("bf16", ml_dtypes.bfloat16)]
)
def test_a_float_product_has_the_units_type(random, element, dtype):
    a, b, bias = (random.integers(-3, 4, shape) for shape in [(4, 3), (5, 4), 5])
    options = {"config": {"element": element}, "engine": "model", "transpose_a": True, "transpose_b": True}
    run = warpmesh.gemm(a.astype(dtype), b.astype(dtype), bias=bias, activation="relu", **options)
    np.testing.assert_array_equal(run.output, np.maximum(a.T @ b.T + bias, 0).astype(dtype), strict=True)


def test_a_scale_makes_int8_results():
    run = warpmesh.gemm([[2, 4]], [[10, 100], [10, 100]], scale=0.5, config="gemmini-int8", engine="model")
    np.testing.assert_array_equal(run.output, np.array([[30, 127]], np.int8), strict=True)


def test_layout_and_byte_order_do_not_matter(random):
    a, b = random.integers(-9, 9, (5, 7)), random.integers(-9, 9, (14, 6))[::-2]
    for given in [np.asfortranarray(a), a.astype(">i2"), a.astype(">f8"), a.tolist()]:
        np.testing.assert_array_equal(warpmesh.gemm(given, b, **TINY).output, a @ b)


def test_a_repeated_product_is_quick_and_uses_the_new_values(random):
    times = []
    for _ in range(50):
        a, b = random.integers(-9, 9, (2, 8, 8))
        start = time.perf_counter()
        run = warpmesh.gemm(a, b, **TINY)
        times.append(time.perf_counter() - start)
        np.testing.assert_array_equal(run.output, a @ b)
    # Other tests share the host, and can only add to the time.
    assert min(times) < 0.010


def test_settings_can_be_given_back_and_read_from_a_file(folder):
    settings = warpmesh.settings("fpga-tiny", dim=np.int64(4), pooling=False)
    assert (settings["dim"], settings["element"], settings["pooling"]) == (4, "int8", False)
    assert warpmesh.settings(settings) == settings
    (folder / "mine.toml").write_text("base = 'fpga-tiny'\ndim = 4\npooling = false")
    assert warpmesh.settings(folder / "mine.toml") == settings


ONES = np.ones((2, 2))


@pytest.mark.parametrize(
    ("a", "options", "words"),
    [
        (np.ones((2, 3)), {}, "A has 3 columns, but B has 2 rows"),
        (np.ones(2), {}, "two dimensions"),
        (np.ones((0, 2)), {}, "M is 0"),
        (ONES * 300, {}, r"in A, element \[0, 0\] is 300"),
        (ONES / 2, {}, "not a whole number"),
        (ONES * 1j, {}, "`complex128` is not a type"),
        ([["a", "b"]], {}, "is not a type"),
        (None, {}, "array of numbers"),
        ([[1], [1, 2]], {}, "inhomogeneous"),
        (ONES, {"bias": [1, 2, 3]}, "the bias is a vector of 3"),
        (ONES, {"activation": "tanh"}, "one of none, relu"),
        (ONES, {"engine": "gates"}, "one of rtl, model"),
        (ONES, {"lockstep": True}, "needs the `rtl` engine"),
        (ONES, {"threads": 0}, "threads is 0"),
        (ONES, {"max_cycles": -1}, "max_cycles is -1"),
        (ONES, {"config": "fpga-tinny"}, "fpga-tiny"),
        (ONES, {"config": "absent.toml"}, "cannot use absent.toml: No such file"),
        (ONES, {"config": {"dimm": 4}}, "did you mean `dim`"),
    ],
)
def test_bad_input_is_refused_with_the_reason(a, options, words):
    with pytest.raises(warpmesh.InputError, match=words):
        warpmesh.gemm(a, ONES, **{**TINY, **options})


def test_an_unknown_option_is_named():
    with pytest.raises(TypeError, match="'enigne'; the options are engine"):
        warpmesh.gemm(ONES, ONES, enigne="model")


def test_a_missing_tool_is_named(monkeypatch):
    monkeypatch.setenv("WARPMESH_VERILATOR", "absent")
    with pytest.raises(warpmesh.ToolError, match="WARPMESH_VERILATOR"):
        warpmesh.Unit({"dim": 2})


def test_a_product_that_is_cut_short_has_no_output():
    with pytest.raises(warpmesh.RunError) as caught:
        warpmesh.gemm(ONES, ONES, max_cycles=1e1, **TINY)
    assert (len(caught.value.findings), caught.value.run.outputs) == (1, {})


def test_attention_agrees_with_numpy(random):
    q, k, v = random.uniform(-1, 1, (3, 2, 9, 8)).astype(np.float32)
    seen = np.arange(9) != 4
    run = warpmesh.attention(q, k, v, mask=seen, causal=True, scale=0.5, engine="model")
    weights = np.exp(0.5 * q @ k.transpose(0, 2, 1)) * (np.tri(9, dtype=bool) & seen)
    np.testing.assert_allclose(run.output, weights / weights.sum(-1, keepdims=True) @ v, atol=1e-4, strict=True)

    with pytest.raises(warpmesh.InputError, match="K and V must have one shape"):
        warpmesh.attention(q, k, v[:1], engine="model")
