import pickle

import numpy as np
import pytest

import warpmesh
from warpmesh import isa

# The hardware that the system tests use too, so that it is Verilated once.
SMALL = {"dim": 2}


@pytest.fixture(params=["model", "rtl"])
def unit(request):
    return warpmesh.Unit(SMALL, engine=request.param)


def multiply(unit, a, b):
    unit.write(isa.OPERAND_A, a.astype(unit.element))
    unit.write(isa.OPERAND_B, b.astype(unit.element))
    unit.config_ex()
    unit.config_ld(unit.dim * unit.element.itemsize)
    unit.config_st(unit.dim * unit.sum.itemsize)
    unit.mvin(isa.OPERAND_A, 0)
    unit.mvin(isa.OPERAND_B, unit.dim)
    unit.preload(unit.dim, isa.accumulator())
    unit.compute(0)
    unit.mvout(isa.RESULT, isa.accumulator(full_width=True))
    unit.fence()
    return unit.read(isa.RESULT, a.shape, unit.sum)


def test_it_multiplies(unit, random):
    a, b = random.integers(-9, 9, (2, unit.dim, unit.dim))
    np.testing.assert_array_equal(multiply(unit, a, b), (a @ b).astype(np.float32), strict=True)
    assert unit.cycles > 8 and unit.read_register("busy") == 0


def test_an_integer_unit_gives_wide_sums(random):
    unit = warpmesh.Unit("fpga-tiny", engine="model")
    a, b = random.integers(-128, 128, (2, unit.dim, unit.dim), np.int32)
    np.testing.assert_array_equal(multiply(unit, a, b), a @ b, strict=True)


def test_a_refusal_names_its_cause_and_the_unit_goes_on(unit):
    unit.config_ex()
    unit.issue(99)
    with pytest.raises(warpmesh.RefusedError, match="^the matrix unit refused command 1") as caught:
        unit.fence()
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.cause, error.index) == ("UnknownCommand", 1)
    np.testing.assert_array_equal(multiply(unit, np.eye(2), np.eye(2)), np.eye(2))


def test_the_cycle_limit_holds():
    with pytest.raises(warpmesh.UnitError, match="limit of 5 cycles"):
        multiply(warpmesh.Unit(SMALL, engine="model", max_cycles=5), np.eye(2), np.eye(2))


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda unit: unit.issue("MOVE"), "one of CONFIG, MVIN2"),
        (lambda unit: unit.issue(128), "7 bits"),
        (lambda unit: unit.issue("MVIN", -1), "operand.rs1 is -1"),
        (lambda unit: unit.issue("MVIN", tranfser={}), "the group is `tranfser`"),
        (lambda unit: unit.config_ld(4, state=4), "config_load.state is 4, but must be 0 to 3"),
        (lambda unit: unit.config_ex(flow=1), "a field of config_execute"),
        (lambda unit: unit.write(0, b"1"), "0x0"),
        (lambda unit: unit.read(isa.RESULT, (1 << 20, 1 << 20)), "the number of bytes"),
        (lambda unit: unit.read(isa.RESULT, (-1, -1)), "a side is -1"),
        (lambda unit: unit.read(isa.RESULT, 1, object), "`object` is not a type"),
        (lambda unit: unit.write(isa.RESULT, ["a"]), "is not a type"),
        (lambda unit: unit.read_register("IDLE"), "BUSY"),
    ],
)
def test_misuse_is_refused(misuse, words):
    with pytest.raises(warpmesh.InputError, match=words):
        misuse(warpmesh.Unit(SMALL, engine="model"))
