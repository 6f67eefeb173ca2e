"""Holds every mathematical function to the error that OpenCL 1.2 allows it (7.4) and to its special values (7.5).

`precision.py [COUNT [NAME...]]` prints each function's worst error. Its operands are the special values, the places
where it is hard with their neighbours, and COUNT random ones of each kind. The references are in binary64.
"""

import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

Array = Any

COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 200
NAMES = sys.argv[2:]
RANDOM = np.random.default_rng(1)
GREATEST, LEAST_NORMAL, LEAST = float(np.finfo("f4").max), 2.0**-126, 2.0**-149
INT_MIN, INT_MAX = -(2**31), 2**31 - 1
np.seterr(all="ignore")


def floats(*parts: Any) -> Array:
    return np.concatenate([np.ravel(it) for it in parts]).astype("f4")


def signed(*parts: Any) -> Array:
    return floats(*parts, -floats(*parts))


def signs() -> Array:
    return RANDOM.choice([-1, 1], COUNT)


def between(low: float, high: float) -> Array:
    return floats(RANDOM.uniform(low, high, COUNT))


def scaled(low: float = -149, high: float = 128) -> Array:
    """Of either sign, with exponents from `low` to `high`."""
    return floats(signs() * 2 ** RANDOM.uniform(low, high, COUNT))


def close_to(places: Any) -> Array:
    """At every distance, from the last place to the first."""
    return floats(RANDOM.choice(np.ravel(places), COUNT) * (1 + scaled(-25, -1).astype("f8")))


def around(*places: Any) -> Array:
    """The places with either sign, their two neighbours on each side, and others that are close."""
    bits = signed(*places).view("i4")
    return floats(*[(bits + np.int32(step)).view("f4") for step in range(-2, 3)], close_to(bits.view("f4")))


SPECIAL = signed([0, LEAST, 1e-40, LEAST_NORMAL, 0.5, 1, 1.5, 2, 3, 2**23 + 1, 2**24, 2**31, GREATEST, np.inf, np.nan])
WHOLE = np.array([0, 1, -1, 2, -2, 3, -3, 24, -150, 277, -277, 2**24 + 1, 50001, -50001, INT_MAX, INT_MIN], "i4")
# Among all floats, these are some of the closest to a multiple of pi / 2.
NEAR_AXES = [float.fromhex(it) for it in ["0x1.f37c8ap95", "0x1.47d0fep34", "0x1.f9cbe2p7", "0x1.32ede2p85"]]
MULTIPLES = floats(np.arange(1, 2**20) * np.pi / 2).astype("f8")
AXES = [np.arange(1, 17) * np.pi / 4, MULTIPLES[np.argsort(abs(np.sin(2 * MULTIPLES)))[: COUNT // 4]], NEAR_AXES]
QUARTERS = [np.arange(1, 17) / 4, 2.0 ** np.arange(20, 26) + 0.5]
LIMITS = np.array([GREATEST, LEAST_NORMAL, LEAST, LEAST / 2, 2, 2**24])


def one(*hard: Any, span: float = 4) -> list[Array]:
    return [floats(SPECIAL, scaled(), scaled(-26, 8), between(-span, span), around(1, *hard))]


def two(*pairs: tuple[Array, Array], special: Array = SPECIAL) -> list[Array]:
    x, y = zip([it.ravel() for it in np.meshgrid(SPECIAL, special)], *pairs, strict=True)
    return [floats(*x), np.concatenate(y).astype(special.dtype)]


def beside_axes() -> Array:
    """Every float that is close to a small multiple of pi / 2, where a library reduces its argument a short way."""
    steps = np.arange(-8 - COUNT // 40, 9 + COUNT // 40, dtype="i4")
    return floats((floats(MULTIPLES[:130]).view("i4")[:, None] + steps).view("f4"))


def pairs() -> list[Array]:
    """Unrelated, of about one size, and close to whole and half multiples of each other."""
    x, tiny = scaled(), (scaled(-149, -120), scaled(-149, -120))
    multiples = floats(x * RANDOM.integers(1, 600, COUNT) / 2), x
    return two((scaled(), scaled()), (x, x * scaled(-30, 30)), (x, x * close_to([1, -1])), multiples, tiny)


def powers(special: Array = SPECIAL) -> list[Array]:
    """Results of every size, and at the ends of the range, from bases of which many are close to 1."""
    bases = [abs(scaled()), close_to(1), between(0.5, 2), -close_to(1), -between(0, 9)]
    results = [RANDOM.uniform(-105, 90, COUNT), np.log(RANDOM.choice(LIMITS, COUNT))]
    found = [(x, np.clip(it / np.log(abs(x).astype("f8")), INT_MIN, INT_MAX)) for x in bases for it in results]
    return two(*[(x, np.where(x < 0, np.rint(y), y)) for x, y in found], special=special)


def with_whole(most: int) -> list[Array]:
    return two(*[(scaled(), RANDOM.integers(-it, it, COUNT)) for it in [8, 300, most]], special=WHOLE)


def triples() -> list[Array]:
    """Sums that cancel, and sums that a second rounding would change."""
    x, y = pairs()
    return [np.tile(x, 3), np.tile(y, 3), floats(-x * y, RANDOM.permutation(x), x * y * np.float32(2**24))]


def each(function: Callable[..., float]) -> Any:
    return np.vectorize(function, otypes=["f8"])


def sinpi(x: Array) -> Array:
    rest = x - np.rint(x)
    return np.where(rest == 0, np.copysign(0, x), np.sin(np.pi * rest) * (1 - 2 * (np.rint(x) % 2)))


def cospi(x: Array) -> Array:
    return np.sin(np.pi * (0.5 - abs(x - np.rint(x)))) * (1 - 2 * (np.rint(x) % 2)) + 0


def is_pole(x: float) -> bool:
    return x <= 0 and (math.isinf(x) or x == int(x))


def tgamma(x: float) -> float:
    if is_pole(x):
        return math.copysign(math.inf, x) if x == 0 else math.nan
    return math.gamma(min(x, 100))


def gamma_sign(x: Array) -> Array:
    return np.where((x <= 0) & (x == np.rint(x)), 0, np.where(x > 0, 1, np.sign(sinpi(x))))


def powr(x: Array, y: Array) -> Array:
    is_undefined = ~(x >= 0) | np.isnan(y) | ((x == 1) & np.isinf(y)) | ((y == 0) & ((x == 0) | np.isinf(x)))
    return np.where(is_undefined, np.nan, abs(x) ** y)


def rootn(x: Array, n: Array) -> Array:
    return np.where((n == 0) | ((x < 0) & (n % 2 == 0)), np.nan, np.copysign(abs(x) ** (1 / n), np.where(n % 2, x, 1)))


def remainder(x: float, y: float) -> float:
    return math.nan if math.isinf(x) or y == 0 else math.remainder(x, y)


def quotient(x: float, y: float) -> float:
    """Its sign and its last seven bits."""
    if math.isnan(remainder(x, y)):
        return 0
    rest = math.fmod(abs(x), 128 * abs(y))
    return math.copysign(1, x) * math.copysign(1, y) * (round((rest - remainder(rest, y)) / abs(y)) % 128) + 0


def fma(x: Array, y: Array, z: Array) -> Array:
    """The product is exact, and the sum is rounded to odd, so that rounding it again does no harm."""
    total = x * y + z
    lost = (x * y - (total - (total - x * y))) + (z - (total - x * y))
    is_moved = np.isfinite(total) & (lost != 0) & (total.view("i8") % 2 == 0)
    return np.where(is_moved, np.nextafter(total, lost * np.inf), total)


def fract(x: Array) -> Array:
    return np.where((x == 0) | np.isinf(x), np.copysign(0, x), np.minimum(x - np.floor(x), 1 - 2**-24))


def logb(x: Array) -> Array:
    return np.where(np.isfinite(x) & (x != 0), np.frexp(x)[1] - 1, np.log(abs(x)))


def by_magnitude(x: Array, y: Array, is_before: Any, otherwise: Any) -> Array:
    return np.where(is_before(abs(x), abs(y)), x, np.where(is_before(abs(y), abs(x)), y, otherwise(x, y))) + 0


class Case(NamedTuple):
    """An expression in x, y, z and the outputs f and n. With a limit of 0 it must be rounded correctly."""

    text: str
    ulps: float
    exact: Callable[..., Array]
    operands: list[Array]
    # The least error that counts.
    floor: float = 0


CIRCLE = [floats(*one(*AXES, span=300), beside_axes())]
TURNS, ROUNDED = one(*QUARTERS), one(np.arange(1, 9) / 2, 2**22 + 0.5, 2**23, span=99)
INVERSE, LOGARITHM = one(0.5, 0.975, span=1), one(2**0.5, 0.5**0.5, 10, LEAST_NORMAL, span=2)
EXPONENT, GAMMA = one(np.log(LIMITS), np.log(2) / 2, span=105), one(np.arange(2, 44), 35.0401, 2.457, 2.7477, span=45)
PAIRS, POWERS = pairs(), powers()
CASES = [
    Case("x / y", 0, np.divide, PAIRS),
    Case("acos(x)", 4, np.arccos, INVERSE),
    Case("acosh(x)", 4, np.arccosh, one(2, 2**28)),
    Case("acospi(x)", 5, lambda x: np.arccos(x) / np.pi, INVERSE),
    Case("asin(x)", 4, np.arcsin, INVERSE),
    Case("asinh(x)", 4, np.arcsinh, one(2, 2**28)),
    Case("asinpi(x)", 5, lambda x: np.arcsin(x) / np.pi, INVERSE),
    Case("atan(x)", 5, np.arctan, one(7 / 16, 11 / 16, 19 / 16, 39 / 16)),
    Case("atan2(x, y)", 6, np.arctan2, PAIRS),
    Case("atan2pi(x, y)", 6, lambda x, y: np.arctan2(x, y) / np.pi, PAIRS),
    Case("atanh(x)", 5, np.arctanh, INVERSE),
    Case("atanpi(x)", 5, lambda x: np.arctan(x) / np.pi, one()),
    Case("cbrt(x)", 2, np.cbrt, one(float.fromhex("0x1.ceaebep-1"), 8, 27)),
    Case("ceil(x)", 0, np.ceil, ROUNDED),
    Case("copysign(x, y)", 0, np.copysign, PAIRS),
    Case("cos(x)", 4, np.cos, CIRCLE),
    Case("cosh(x)", 4, np.cosh, one(np.log(LIMITS), np.log(2 * GREATEST), 22, span=90)),
    Case("cospi(x)", 4, cospi, TURNS),
    Case("degrees(x)", 2, np.degrees, one(np.radians(GREATEST))),
    Case("erf(x)", 16, each(math.erf), one(0.84375, 1.25, 1 / 0.35, 4, span=6)),
    Case("erfc(x)", 16, each(math.erfc), one(0.84375, 1.25, 1 / 0.35, 9.19, 10.05, span=11)),
    Case("exp(x)", 3, np.exp, EXPONENT),
    Case("exp10(x)", 3, lambda x: 10**x, one(np.log10(LIMITS), span=46)),
    Case("exp2(x)", 3, np.exp2, one(np.log2(LIMITS), span=151)),
    Case("expm1(x)", 3, np.expm1, EXPONENT),
    Case("fabs(x)", 0, np.abs, one()),
    Case("fdim(x, y)", 0, lambda x, y: np.where(x <= y, 0, x - y), PAIRS),
    Case("floor(x)", 0, np.floor, ROUNDED),
    Case("fma(x, y, z)", 0, fma, triples()),
    # Either zero may be the greater.
    Case("fmax(x, y) + 0", 0, lambda x, y: np.fmax(x, y) + 0, PAIRS),
    Case("fmin(x, y) + 0", 0, lambda x, y: np.fmin(x, y) + 0, PAIRS),
    Case("maxmag(x, y) + 0", 0, lambda x, y: by_magnitude(x, y, np.greater, np.fmax), PAIRS),
    Case("minmag(x, y) + 0", 0, lambda x, y: by_magnitude(x, y, np.less, np.fmin), PAIRS),
    Case("fmod(x, y)", 0, np.fmod, PAIRS),
    Case("fract(x, &f)", 0, fract, ROUNDED),
    Case("fract(x, &f), f", 0, np.floor, ROUNDED),
    Case("frexp(x, &n)", 0, lambda x: np.frexp(x)[0], one()),
    Case("frexp(x, &n), n", 0, lambda x: np.where(np.isfinite(x), np.frexp(x)[1], 0), one()),
    Case("hypot(x, y)", 4, np.hypot, PAIRS),
    Case("ilogb(x)", 0, lambda x: np.clip(np.nan_to_num(logb(x), nan=INT_MAX), INT_MIN, INT_MAX), one(LIMITS)),
    Case("ldexp(x, y)", 0, lambda x, n: x * 2 ** np.clip(n, -400, 400), with_whole(INT_MAX)),
    # OpenCL sets no limit for lgamma. Near its zeros, this one is absolute.
    Case("lgamma(x)", 16, each(lambda x: math.inf if is_pole(x) else math.lgamma(x)), GAMMA, floor=2**-19),
    Case("lgamma_r(x, &n), isfinite(x) ? n : 0", 0, lambda x: np.where(np.isfinite(x), gamma_sign(x), 0), GAMMA),
    Case("log(x)", 3, np.log, LOGARITHM),
    Case("log10(x)", 3, np.log10, LOGARITHM),
    Case("log1p(x)", 2, np.log1p, one(2**0.5 - 1, 1 - 0.5**0.5, 2**-24, span=1)),
    Case("log2(x)", 3, np.log2, LOGARITHM),
    Case("logb(x)", 0, logb, one(LIMITS)),
    Case("modf(x, &f)", 0, lambda x: np.modf(x)[0], ROUNDED),
    Case("modf(x, &f), f", 0, np.trunc, ROUNDED),
    Case("nan(as_uint(x))", 0, lambda x: x * np.nan, one()),
    Case("nextafter(x, y)", 0, lambda x, y: np.where(x == y, y, np.nextafter(floats(x), floats(y))), PAIRS),
    Case("pow(x, y)", 16, np.power, POWERS),
    Case("pown(x, y)", 16, np.power, powers(WHOLE)),
    Case("powr(x, y)", 16, powr, POWERS),
    Case("radians(x)", 2, np.radians, one()),
    Case("remainder(x, y)", 0, each(remainder), PAIRS),
    Case("remquo(x, y, &n)", 0, each(remainder), PAIRS),
    Case("remquo(x, y, &n), n % 128", 0, each(quotient), PAIRS),
    Case("rint(x)", 0, np.rint, ROUNDED),
    Case("rootn(x, y)", 16, rootn, with_whole(INT_MAX)),
    Case("round(x)", 0, lambda x: np.copysign(np.floor(abs(x) + 0.5), x), ROUNDED),
    Case("rsqrt(x)", 2, lambda x: 1 / np.sqrt(x), one()),
    Case("sin(x)", 4, np.sin, CIRCLE),
    Case("sincos(x, &f)", 4, np.sin, CIRCLE),
    Case("sincos(x, &f), f", 4, np.cos, CIRCLE),
    Case("sinh(x)", 4, np.sinh, one(np.log(LIMITS), np.log(2 * GREATEST), 22, span=90)),
    Case("sinpi(x)", 4, sinpi, TURNS),
    Case("sqrt(x)", 0, np.sqrt, one()),
    Case("tan(x)", 5, np.tan, CIRCLE),
    Case("tanh(x)", 5, np.tanh, one(9, 22, span=10)),
    Case("tanpi(x)", 6, lambda x: sinpi(x) / cospi(x), TURNS),
    Case("tgamma(x)", 16, each(tgamma), GAMMA),
    Case("trunc(x)", 0, np.trunc, ROUNDED),
    Case("half_divide(x, y)", 8192, np.divide, PAIRS),
    Case("half_recip(x)", 8192, np.reciprocal, one()),
]
HALVED = ["cos", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "rsqrt", "sin", "sqrt", "tan"]
CASES += [it._replace(text=f"half_{it.text}", ulps=8192) for it in CASES if it.text.split("(")[0] in HALVED]


def errors(case: Case, found: Array, exact: Array) -> Array:
    """In units of the exact value's last place. What OpenCL prescribes is right, or infinitely wrong."""
    rounded = exact.astype("f4")
    is_same = (found.view("i4") == rounded.view("i4")) | (np.isnan(found) & np.isnan(exact))
    has_special_operand = np.any([(it == 0) | ~np.isfinite(it) for it in case.operands], axis=0)
    is_prescribed = np.isnan(exact) | (has_special_operand & np.isin(abs(exact), [0, 0.25, 0.5, 0.75, 1, np.inf]))
    is_prescribed |= (case.ulps == 0) | np.isinf(exact) | (exact == 0) | np.isnan(found)
    # Infinity is the value that follows the greatest.
    found, exact = (np.clip(it.astype("f8"), -(2.0**128), 2.0**128) for it in [found, exact])
    unit = 2.0 ** (np.frexp(np.clip(abs(exact), LEAST_NORMAL, GREATEST))[1] - 24)
    error = np.where(abs(found - exact) < case.floor, 0, abs(found - exact) / unit)
    return np.where(is_prescribed, np.where(is_same, 0, np.inf), error)


def kernel(name: str, case: Case) -> str:
    kinds = {name: "int" if it.dtype.kind == "i" else "float" for name, it in zip("xyz", case.operands, strict=False)}
    parameters = "".join(f", global {kind} *all_{name}" for name, kind in kinds.items())
    loads = "".join(f"{kind} {name} = all_{name}[i]; " for name, kind in kinds.items())
    body = f"size_t i = get_global_id(0); float f; int n; {loads}out[i] = ({case.text});"
    return f"kernel void {name}(global float *out{parameters}) {{ {body} }}\n"


def main() -> None:
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue, failures = cl.CommandQueue(context), 0
    chosen = [it for it in CASES if not NAMES or it.text.split("(")[0] in NAMES]
    cases = {f"k{index}": it for index, it in enumerate(chosen)}
    program = cl.Program(context, "".join(kernel(*it) for it in cases.items())).build("-w")
    for name, case in cases.items():
        count = len(case.operands[0])
        # Whole groups keep the lanes busy.
        padded = [np.resize(it, count + -count % 64) for it in [np.zeros(1, "f4"), *case.operands]]
        buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=it) for it in padded]
        getattr(program, name)(queue, padded[0].shape, None, *buffers)
        cl.enqueue_copy(queue, padded[0], buffers[0])
        found, exact = padded[0][:count], case.exact(*[it.astype("f8") for it in case.operands]).astype("f8")
        error = errors(case, found, exact)
        print(f"{case.text}: {error.max():.2f} ulp of {case.ulps} in {count} values", flush=True)
        for index in [it for it in np.argsort(-error)[:4] if not error[it] <= case.ulps]:
            given = ", ".join(repr(it[index].item()) for it in case.operands)
            print(f"WRONG: {case.text} at {given} is {found[index].item()}, not {exact[index]}", file=sys.stderr)
            failures += 1
    sys.exit(failures > 0 or not cases)


main()
