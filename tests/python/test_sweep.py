from pathlib import Path

import numpy as np
import pytest

import warpmesh


def test_a_dict_with_arrays_gives_typed_columns_and_leaves_nothing(folder, random):
    a, b = random.integers(-9, 9, (2, 8, 8), np.int8)
    grid = {"config": {"base": "fpga-tiny", "dim": np.array([4, 8])}, "workload": {"gemm": [[a, b]]}}
    table = warpmesh.sweep(grid, engine="model")
    np.testing.assert_array_equal(table["dim"], np.array([4, 8]), strict=True)
    alone = warpmesh.gemm(a, b, config={"base": "fpga-tiny", "dim": 4}, engine="model").report
    assert table["kernel_cycles"][0] == table.reports[0]["kernel_cycles"] == alone["kernel_cycles"]
    assert table["utilization"][0] == pytest.approx(alone["utilization"], abs=1e-6)
    assert table["status"].tolist() == ["ok", "ok"] and np.isnan(table["luts"]).all()
    assert (table.folder, list(folder.iterdir()), table["workload"][0]) == (None, [], "gemm of arrays")


def test_failed_points_raise_unless_they_are_allowed(folder, source):
    grid = {
        "config": "fpga-tiny",
        "workload": {"run": source("int main(void) { return 0; }"), "max-cycles": [5, 10**6]},
    }
    with pytest.raises(warpmesh.SweepError, match="1 of 2 points failed") as caught:
        warpmesh.sweep(grid, "out", engine="model")
    assert [it["kind"] for it in caught.value.findings] == ["cycle-limit"]
    table = warpmesh.sweep(grid, "out", engine="model", allow_failures=True)
    assert np.isnan(table["cycles"]).tolist() == [True, False]
    np.testing.assert_array_equal(table["pareto"], np.array([False, True]), strict=True)
    assert table.reports == caught.value.table.reports, "nothing was run again"
    assert (table.folder / "index.html").is_file()


def test_a_network_takes_arrays_whatever_the_folder_is_called(folder):
    examples = Path(__file__).parents[2] / "examples"
    picture = np.load(examples / "shirt.npy")
    workloads = [{"infer": examples / "fashion.onnx", "input": it} for it in (picture, {"images": picture})]
    grid = {"config": "gemmini-int8", "workload": workloads, "seed": np.arange(1)}
    table = warpmesh.sweep(grid, "dim=16", engine="model", max_cycles=1e6)
    assert [len(it["layers"]) for it in table.reports] == [6, 6]


def test_names_come_back_as_they_were_given():
    names = ["-x", "'-x", "'' =x", "'x", "007"]
    table = warpmesh.sweep({"workload": [{"name": it, "gemm": "4x4x4"} for it in names]}, engine="model")
    assert table["workload"].tolist() == names


def test_several_pairs_of_arrays_are_numbered(random):
    pairs = [list(random.integers(-9, 9, (2, side, side), np.int8)) for side in (4, 8)]
    table = warpmesh.sweep({"config": "fpga-tiny", "workload": {"gemm": pairs}}, engine="model")
    assert dict(zip(table["workload"], table["macs"], strict=True)) == {"gemm of arrays 1": 64, "gemm of arrays 2": 512}


def test_a_file_is_a_grid_too(folder):
    (folder / "grid.toml").write_text("[[config]]\nbase = 'fpga-tiny'\n[[workload]]\ngemm = '8x8x8'\nname = '-x'")
    table = warpmesh.sweep("grid.toml", engine="model", jobs=1)
    assert (len(table), table["macs"][0], table["workload"][0][:2]) == (1, 512, "-x")


@pytest.mark.parametrize(
    ("grid", "options", "words"),
    [
        ({"workload": {"gemm": "8x8"}}, {}, "cannot use the grid: .*not a size"),
        ({"workload": {"gemm": None}}, {}, "cannot use the grid"),
        ({"workload": {"gemm": "8x8x8"}}, {"jobs": 0}, "--jobs"),
        ("absent.toml", {}, "cannot use absent.toml"),
    ],
)
def test_a_wrong_grid_is_refused(grid, options, words):
    with pytest.raises(warpmesh.InputError, match=words):
        warpmesh.sweep(grid, **options)
