"""Runs the same kernels on any platform: `oracle.py record FILE` on the oracle, then `oracle.py compare FILE`."""

import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

Array = Any

CONTEXT = cl.Context(cl.get_platforms()[0].get_devices())
QUEUE = cl.CommandQueue(CONTEXT)
IS_LONG = "--long" in sys.argv
WIDTHS = [1, 2, 3, 4, 8, 16]
INTEGERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"]
TYPES = dict(
    zip([*INTEGERS, "float"], map(np.dtype, ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4"]), strict=True)
)
ROUNDINGS = ["", "_rte", "_rtz", "_rtp", "_rtn"]
VALUES = 576

# The error that OpenCL allows, in units of the last place. The oracle may have as much again, so it is precision.py
# that holds the scalar forms to the limit. Here each vector form must give the very values of its scalar one.
ULPS = {
    0: "ceil floor rint round trunc fabs logb sign copysign2 fdim2 fmax2 fmin2 fmod2 remainder2 maxmag2 minmag2 "
    "nextafter2 step2 fma3",
    2: "cbrt rsqrt log1p degrees radians",
    3: "exp exp2 exp10 expm1 log log2 log10 sqrt",
    4: "acos acosh asin asinh cos cosh cospi sin sinh sinpi hypot2",
    5: "acospi asinpi atan atanh atanpi tan tanh",
    6: "tanpi atan22 atan2pi2",
    16: "erf erfc tgamma pow2 powr2",
}
ONE_ARGUMENT = ["exp2", "log2"]


class Result(NamedTuple):
    name: str
    values: Array
    ulps: int = 0
    inputs: Array = None


class Case(NamedTuple):
    """An expression in x, y and z, in which # stands for the width."""

    result: str
    text: str
    ulps: int = 0


def buffer(values: Array) -> Any:
    return cl.Buffer(CONTEXT, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)


def run(kernel: Any, sizes: Any, group: Any, out: Array, *arguments: Any, **options: Any) -> Array:
    on_device = buffer(out)
    kernel(QUEUE, sizes, group, on_device, *arguments, **options)
    cl.enqueue_copy(QUEUE, out, on_device)
    return out


def operands(kind: str) -> Array:
    """Three rows. The first two start with every pair of the awkward values."""
    dtype, random = TYPES[kind], np.random.default_rng(1)
    if kind == "float":
        edges = [0, -0.0, 1, -1, 0.5, -2.5, 3.5, 255.5, -128.5, 65520, 2**31, -(2**63), 1e-40, 3e38, np.inf, np.nan]
        rows = (random.uniform(-1, 1, (3, VALUES)) * 2.0 ** random.integers(-3, 6, (3, VALUES))).astype(dtype)
    else:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        edges = [0, 1, 2, 7, low, low + 1, high, high - 1, high // 2, high // 2 + 1, max(low, -1)]
        rows = random.integers(low, high, (3, VALUES), dtype) >> random.integers(0, 8 * dtype.itemsize, VALUES, dtype)
    pairs = np.stack(np.meshgrid(*[np.array(edges, dtype)] * 2)).reshape(2, -1)
    rows[:2, : pairs.shape[1]] = pairs
    return rows


def evaluate(kind: str, width: int, cases: list[Case]) -> Iterator[Result]:
    load, store = (
        (f"vload{width}(i, {{}})", f"vstore{width}({{}}, i, {{}})") if width > 1 else ("({})[i]", "({1})[i] = {0}")
    )
    lines = [f"{kind}# {name} = {load.format(f'in + {row * VALUES}')};" for row, name in enumerate("xyz")]
    for row, case in enumerate(cases):
        lines.append(store.format(case.text, f"(global {case.result} *)(out + {row * VALUES})") + ";")
    body = "\n".join(["size_t i = get_global_id(0); float# f; int# n;", *lines]).replace("#", str(width)[width == 1 :])
    program = cl.Program(CONTEXT, f"kernel void each(global long *out, global {kind} *in) {{ {body} }}")
    inputs = operands(kind)
    out = run(
        program.build("-w").each, [VALUES // width], [12], np.zeros((len(cases), VALUES), np.int64), buffer(inputs)
    )
    for case, row in zip(cases, out, strict=True):
        yield Result(
            f"{case.text} of {kind}{1 if case.ulps else width}",
            row.view(TYPES[case.result])[:VALUES],
            case.ulps,
            inputs,
        )


def integer_cases(kind: str) -> Iterator[Case]:
    unsigned = "u" + kind.lstrip("u")
    yield from (Case(unsigned, text) for text in ["abs(x)", "abs_diff(x, y)"])
    yield from (Case(kind, f"{name}(x)") for name in ["clz", "popcount"])
    for name in ["add_sat", "sub_sat", "hadd", "rhadd", "rotate", "mul_hi", "min", "max"]:
        yield Case(kind, f"{name}(x, y)")
    yield from (Case(kind, f"{name}(x, y, z)") for name in ["mad_hi", "mad_sat", "select", "bitselect"])
    yield Case(kind, f"clamp(x, ({kind})3, ({kind})90)")
    if not kind.endswith("long"):
        yield Case(INTEGERS[INTEGERS.index(kind) + 2], f"upsample(x, as_{unsigned}#(y))")
    if kind.endswith("int"):
        yield from (Case(kind, text) for text in ["mul24(x >> 18, y >> 18)", "mad24(x >> 18, y >> 18, z >> 2)"])
    for other in INTEGERS:
        yield from (Case(other, f"convert_{other}#{suffix}(x)") for suffix in ["", "_sat"])
    yield from (Case("float", f"convert_float#{suffix}(x)") for suffix in ROUNDINGS)


def float_cases() -> Iterator[Case]:
    for ulps, names in ULPS.items():
        for name in names.split():
            count = int(name[-1]) if name[-1] in "23" and name not in ONE_ARGUMENT else 1
            yield Case("float", f"{name[:-1] if count > 1 else name}({', '.join('xyz'[:count])})", 2 * ulps)
    small = "convert_int#_sat(clamp(z, -9.0f, 9.0f))"
    yield from (Case("float", f"{name}(x, {small})", 32) for name in ["pown", "rootn", "ldexp"])
    for name, ulps in [("fract", 0), ("modf", 0), ("sincos", 8)]:
        yield from (Case("float", text, ulps) for text in [f"{name}(x, &f)", f"({name}(x, &f), f)"])
    yield from [Case("float", "frexp(x, &n)"), Case("int", "isfinite(x) ? n : 0"), Case("float", "remquo(x, y, &n)")]
    yield from [
        Case("int", "ilogb(z)"),
        Case("float", "lgamma(fabs(z) + 3)", 32),
        Case("float", "clamp(z, -1.0f, 2.0f)"),
    ]
    yield from [Case("float", "mix(fabs(z), 9.0f, 0.25f)", 2), Case("float", "smoothstep(-40.0f, 90.0f, z)", 8)]
    yield from (Case("int", f"{name}(x)") for name in ["isfinite", "isinf", "isnan", "isnormal", "signbit"])
    for name in [
        "equal",
        "notequal",
        "greater",
        "greaterequal",
        "less",
        "lessequal",
        "lessgreater",
        "ordered",
        "unordered",
    ]:
        yield Case("int", f"is{name}(x, y)")
    for kind in INTEGERS:
        yield from (Case(kind, f"convert_{kind}#_sat{suffix}(isnan(x) ? 0 : x)") for suffix in ROUNDINGS)
    yield from (Case("int", f"convert_int#{suffix}(z)") for suffix in ROUNDINGS)


def programs() -> Iterator[Result]:
    program = cl.Program(CONTEXT, Path(__file__).with_suffix(".cl").read_text()).build()
    numbers, reals = operands("int")[2], operands("float")

    def zeros(*shape: int, dtype: str = "i4") -> Array:
        return np.zeros(shape, dtype)

    for sizes, group, offset in [
        ((10, 6, 4), (5, 3, 2), (3, 100, 7)),
        ((32, 8), (16, 8), (0, 1)),
        ((240,), (3,), (9,)),
    ]:
        yield Result(f"ids in {sizes}", run(program.ids, sizes, group, zeros(256, 32), global_offset=offset))
    for items in [1, 9, 64, 192]:
        room = cl.LocalMemory(4 * items)
        yield Result(f"scans of {items}", run(program.scan, [VALUES], [items], zeros(VALUES), buffer(numbers), room))
    yield Result("atomics", run(program.atomics, [VALUES], [64], zeros(32), buffer(numbers)))
    yield Result("copies", run(program.copies, [64], [32], zeros(VALUES), buffer(numbers)))
    yield Result("elements", run(program.elements, [32], None, zeros(32, 32), buffer(numbers)))
    yield Result(
        "halves",
        run(program.halves, [VALUES], None, zeros(VALUES, 8, dtype="f4"), buffer(reals), buffer(zeros(VALUES, 4))),
    )
    yield Result("geometry", run(program.geometry, [64], None, zeros(64, 16, dtype="f4"), buffer(reals[2])), 16)
    record = np.array([(-3, 2**40 + 5, [1.5, 2.5, 3.5])], np.dtype("i1, i8, 3f4", align=True))[0]
    arguments = [
        np.int8(-7),
        np.uint64(2**63 + 1),
        np.arange(4, dtype="f4"),
        record,
        np.uint16(9),
        np.arange(16, dtype="i8"),
    ]
    yield Result(
        "arguments", run(program.arguments, [1], None, zeros(12, dtype="i8"), *arguments, buffer(numbers), None)
    )


def results(is_oracle: bool) -> Iterator[Result]:
    yield from programs()
    for index, kind in enumerate(INTEGERS):
        for width in WIDTHS if IS_LONG else [WIDTHS[(index + 2) % 4]]:
            yield from evaluate(kind, width, list(integer_cases(kind)))
    for width in WIDTHS if IS_LONG else [1, 3]:
        # PoCL's vector sine is wrong for a subnormal element beside a huge one, so only its scalars are recorded.
        yield from evaluate("float", width, [it for it in float_cases() if not (is_oracle and width > 1 and it.ulps)])


def differences(found: Result, expected: Array) -> Array:
    if expected.dtype.kind != "f":
        return np.flatnonzero(found.values != expected)
    with np.errstate(all="ignore"):
        is_near = np.abs(found.values - expected) <= found.ulps * np.spacing(np.abs(expected))
    return np.flatnonzero(~(is_near | (found.values == expected) | (np.isnan(found.values) & np.isnan(expected))))


def compare(oracle: dict[str, Array]) -> None:
    failures, unseen = 0, set(oracle)
    scalars: dict[str, Array] = {}
    for found in results(is_oracle=False):
        is_vector_form = found.name in scalars
        expected = scalars[found.name] if is_vector_form else oracle[found.name]
        wrong = differences(found._replace(ulps=0) if is_vector_form else found, expected)
        scalars.setdefault(found.name, found.values)
        unseen.discard(found.name)
        failures += len(wrong) > 0
        for index in wrong[:3]:
            given = "" if found.inputs is None else found.inputs[:, index]
            print(
                f"{found.name}, element {index} {given}: {found.values.flat[index]}, not {expected.flat[index]}",
                file=sys.stderr,
            )
    assert not failures and not unseen
    print(f"{CONTEXT.devices[0].platform.name} agrees")


if sys.argv[1] == "record":
    assert CONTEXT.devices[0].platform.name == "Portable Computing Language"
    Path(sys.argv[2]).write_bytes(pickle.dumps({it.name: it.values for it in results(is_oracle=True)}))
else:
    compare(pickle.loads(Path(sys.argv[2]).read_bytes()))
