import pickle

import numpy as np
import pytest

import warpmesh

SCALE = """#include <stdint.h>
#include <vx_intrinsics.h>
#include <vx_print.h>
float x[2][3];
int16_t y[2][3];
const int fixed[4] = {100, 500, 200, 900};
int main(void) {
  if (vx_core_id() != 0) return 0;
  for (int n = 0; n < 6; n++) y[n / 3][n % 3] += FACTOR * x[n / 3][n % 3];
  vx_printf("é %d\\n", y[0][1]);
  return fixed[y[0][0] & 3] == y[0][1];
}
"""


def test_a_kernel_runs_afresh_many_times_on_typed_variables(source, folder, capsys):
    kernel = warpmesh.Kernel(source(SCALE), config="fpga-tiny", defines=["FACTOR=3"])
    (folder / "kernel.c").unlink()
    for step in (1, 2):
        x = step * np.arange(6).reshape(2, 3)
        run = kernel.run({"x": x}, ["y", "x:uint8:4x6"], engine="model", echo=step == 1)
        np.testing.assert_array_equal(run.output, (3 * x).astype(np.int16), strict=True)
        assert run.outputs["x:uint8:4x6"].tobytes() == x.astype(np.float32).tobytes()
        assert run.console == f"é {3 * step}\n"
    assert capsys.readouterr().out == "é 3\n"

    (folder / "kernel.elf").write_bytes(kernel.elf)
    with pytest.warns(UserWarning, match="only 4 of the 24 bytes"):
        run = warpmesh.run("kernel.elf", {"x": np.float32(5).tobytes()}, "y", config="fpga-tiny", engine="model")
    assert run.output.tolist() == [[15, 0, 0], [0, 0, 0]]
    with pytest.raises(warpmesh.InputError, match="already compiled"):
        warpmesh.run("kernel.elf", config="fpga-tiny", optimization=3)

    for inputs, outputs, words in [
        ({"x": np.ones((3, 2))}, [], "the input `x`: the array is 3x2, but x is 2x3"),
        ({"y": np.full(6, 1e6)}, [], "int16 cannot hold"),
        ({"x": bytes(25)}, [], "25 bytes"),
        ({"fixed": [3, 4]}, [], "took it for a constant"),
        ({}, ["absent"], "the output `absent`"),
        ({}, ["0x10:4"], "not in memory"),
    ]:
        with pytest.raises(warpmesh.InputError, match=words):
            kernel.run(inputs, outputs, engine="model")


def test_a_kernel_of_virgos_kind_takes_operands(repository, random):
    a, b = random.integers(-4, 4, (5, 7)), random.integers(-4, 4, (7, 3))
    run = warpmesh.run(repository / "tests/manual/files/kernel.cpp", a=a, b=b, engine="model")
    np.testing.assert_array_equal(run.outputs["C"], (a @ b).astype(np.float32), strict=True)


def test_a_failure_carries_its_findings_even_to_another_process(repository):
    with pytest.raises(warpmesh.RunError) as caught:
        warpmesh.run(repository / "tests/faulty/race_counter.c", engine="model", check=True)
    error = pickle.loads(pickle.dumps(caught.value))
    finding = error.findings[0]
    assert (finding["kind"], error.report["engine"]) == ("race", "model")
    assert finding["locations"][0]["file"].endswith("race_counter.c")
    assert str(error).startswith(f"race: {finding['message']}")


def test_an_exit_status_is_a_failure(source):
    with pytest.raises(warpmesh.RunError, match="ended with status 3") as caught:
        warpmesh.run(source("int main(void) { return 3; }"), config="fpga-tiny", engine="model", target="rv64")
    assert caught.value.report["exit_status"] == 3


def test_a_lone_definition_is_refused():
    with pytest.raises(TypeError, match="defines must be a list"):
        warpmesh.Kernel("kernel.c", defines="FAST")


def test_the_compilers_words_are_passed_on(source):
    with pytest.raises(warpmesh.CompileError, match="(?s)kernel.c does not compile.*oops"):
        warpmesh.Kernel(source("int main(void) { return oops; }"), config="fpga-tiny")
    with pytest.warns(UserWarning, match="take care"):
        warpmesh.Kernel(source("#warning take care\nint main(void) { return 0; }"), config="fpga-tiny")
