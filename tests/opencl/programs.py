"""What the platform builds, and what it refuses. It needs two devices."""

import os
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from common import CHANNELS, CONTEXT, QUEUE, TWICE, buffer, build, numbers, read
from numpy.testing import assert_array_equal

IS_LONG = "--long" in sys.argv


def printed(source: str, items: int = 1) -> str:
    kernel, usual = build(f"kernel void k() {{ {source} }}").k, os.dup(1)
    with tempfile.TemporaryFile() as file:
        os.dup2(file.fileno(), 1)
        kernel(QUEUE, [items], None).wait()
        os.dup2(usual, 1)
        file.seek(0)
        return file.read().decode()


def link(*sources: str) -> Any:
    return cl.link_program(CONTEXT, [cl.Program(CONTEXT, it).compile() for it in sources])


def private_bytes(kernel: Any) -> Any:
    return kernel.get_work_group_info(cl.kernel_work_group_info.PRIVATE_MEM_SIZE, QUEUE.device)


class Programs(unittest.TestCase):
    def test_binaries_stand_alone(self) -> None:
        binaries = build(TWICE).binaries
        it = buffer(numbers())
        cl.Program(CONTEXT, CONTEXT.devices, binaries).build().twice(QUEUE, [256], None, it)
        assert_array_equal(read(it), 2 * numbers())
        self.assertRaisesRegex(cl.Error, "INVALID_BINARY", cl.Program, CONTEXT, CONTEXT.devices, [binaries[0][:-1]] * 2)

    def test_logs_name_the_cause(self) -> None:
        for source, options, words in [
            ("kernel void k() {\n  oops; }", [], "program.cl:2:3: error: use of undeclared identifier 'oops'"),
            ("kernel void k(global int *p) { *p = work_group_all(1); }", [], "work_group_all"),
            ("float far(float); kernel void k(global float *p) { *p = far(*p); }", [], "this device defines far"),
            ("kernel void k(global double *p) {}", [], "cl_khr_fp64"),
            ("kernel void k(read_only image2d_t picture) {}", [], "`picture` .* no images"),
            (CHANNELS + "global int state;", [], "`state` .* must be __constant"),
            (CHANNELS + "channel char many[300][400];", [], "`many` has 120000 channels"),
            (CHANNELS + "__attribute__((autorun)) kernel void k() {}", [], "autorun"),
            (TWICE, ["-o", "stolen"], "(?s)INVALID_BUILD_OPTIONS.*`-o`"),
        ]:
            self.assertRaisesRegex(cl.Error, words, build, source, options)

    def test_sources_as_people_save_them(self) -> None:
        source = '\ufeff#include "size.h"\r\nkernel void größe(global int *it) { *it = SIZE + sizeof TEXT; } // end\\'
        for size in [10, 20]:
            Path("my headers").mkdir(exist_ok=True)
            Path("my headers/size.h").write_text(f"#define SIZE {size}\n")
            it = buffer(numbers(1))
            (kernel,) = build(source, ['-I "my headers"', """-D TEXT='"$(a); b"'"""]).all_kernels()
            kernel.set_arg(0, it)
            cl.enqueue_nd_range_kernel(QUEUE, kernel, [1], None)
            self.assertEqual((kernel.function_name, read(it)[0]), ("größe", size + 8))

    def test_separate_compilation(self) -> None:
        header = cl.Program(CONTEXT, "int more(int);")
        sources = [
            "int more(int x) { return x + 1; }",
            "kernel void k(global int *it) { local volatile int x; x = 6; *it = more(x); }",
        ]
        parts = [
            cl.Program(CONTEXT, '#include "lib/more.h"\n' + it).compile(headers=[("lib/more.h", header)])
            for it in sources
        ]
        it = buffer(numbers(1))
        cl.link_program(CONTEXT, [cl.link_program(CONTEXT, parts[:1], ["-create-library"]), parts[1]]).k(
            QUEUE, [1], None, it
        )
        self.assertEqual(read(it)[0], 7)

    def test_large_structures(self) -> None:
        source = """
            typedef struct { char bytes[203]; } odd;
            typedef struct { int words[51]; } even;
            kernel void memset(global odd *a, global even *b) { a[1] = a[0]; b[4] = b[3]; a[2] = (odd){}; }"""
        values = numbers(300).view(np.int8)
        it, expected = buffer(values), values.copy()
        build(source, ["-cl-opt-disable"]).memset(QUEUE, [1], None, it, it)
        expected[203:406], expected[816:1020], expected[406:609] = values[:203], values[612:816], 0
        assert_array_equal(read(it).view(np.int8), expected)

    def test_each_kernel_has_only_its_own_local_memory(self) -> None:
        kernel = """
            kernel void k{0}(global int *it) {{
              local volatile int all[{0}];
              all[{0} - 1] = {0};
              *it = all[{0} - 1];
            }}"""
        it, sizes = buffer(numbers(1)), [16384, 5, 12000]
        for size, each in zip(sizes, build("".join(map(kernel.format, sizes))).all_kernels(), strict=True):
            each(QUEUE, [1], None, it)
            local_bytes = each.get_work_group_info(cl.kernel_work_group_info.LOCAL_MEM_SIZE, QUEUE.device)
            self.assertEqual((local_bytes, read(it)[0]), (4 * size, size))

    def test_printf(self) -> None:
        source = r"""
            printf("plain\n");
            printf("%d %5u|%-4x|%c %s %% %ld %hhd\n", -1, 2u, 255, 'c', "text", -1L << 40, 200);
            printf("%f %.2e %g %8.3f\n", 1.5f, 12345.678f, 0.0001f, -INFINITY);
            printf("%.1v4hlf %v2hlx %v3hd ", (float4)(1, 2, 3, 4), (uint2)(10, 11), (short3)(-1, 2, 3));
            printf("%v2hhu %v2ld\n", (uchar2)(1, 255), (long2)(5, -6));
            printf("%d\n", printf("%y"));"""
        expected = "plain\n-1     2|ff  |c text % -1099511627776 -56\n1.500000 1.23e+04 0.0001     -inf\n"
        self.assertEqual(printed(source), expected + "1.0,2.0,3.0,4.0 a,b -1,2,3 1,255 5,-6\n-1\n")
        lines = printed(r'printf("item %u of many\n", (uint)get_global_id(0));', 320).splitlines()
        self.assertCountEqual(lines, [f"item {it} of many" for it in range(320)])


class Kernels(unittest.TestCase):
    def test_a_binary_of_format_1_runs(self) -> None:
        binary = Path(__file__).with_name("format_1.bin").read_bytes()
        self.assertTrue(binary.startswith(b"warpmesh OpenCL binary 1\n"))
        kernel, it = cl.Program(CONTEXT, CONTEXT.devices, [binary] * 2).build().old, buffer(numbers(4))
        kernel(QUEUE, [4], [4], it, np.float32(2))
        assert_array_equal(read(it), [9 + 6, 4 + 2, 1 + 1, 0 + 1])
        self.assertEqual(kernel.attributes, "reqd_work_group_size(4,1,1)")

    def test_attributes(self) -> None:
        lists = [
            [],
            ["work_group_size_hint(4,1,1)", "vec_type_hint(float4)"],
            ["reqd_work_group_size(2,3,4)", "intel_reqd_sub_group_size(8)", "max_global_work_dim(3)"],
            *([f"vec_type_hint({it})"] for it in ["char", "uchar16", "short3", "uint", "int2", "ulong8", "float"]),
        ]
        source = "".join(f"kernel __attribute__(({','.join(it)})) void k{n}() {{}}" for n, it in enumerate(lists))
        program = cl.Program(CONTEXT, CONTEXT.devices, build(CHANNELS + source).binaries).build()
        self.assertEqual([it.attributes.split() for it in program.all_kernels()], lists)

    def test_a_sub_group_size_is_met_or_refused(self) -> None:
        source = "kernel __attribute__((intel_reqd_sub_group_size({}))) void k() {{}}"
        build(source.format(8)).k(QUEUE, [16], None).wait()
        self.assertRaisesRegex(cl.Error, "OUT_OF_RESOURCES", build(source.format(16)).k, QUEUE, [16], None)

    def test_later_macros_change_nothing(self) -> None:
        source = """
            typedef float real;
            typedef int größe;
            struct pair { int a, b; };
            kernel void k(global int *x, real a, struct pair p, größe g, ushort u) { *x = a + p.b + g + u; }"""
        names = ["real", "größe", "pair", "k", "ushort", "struct", "void", "unsigned", "sizeof", "__global", "__0"]
        source += "".join(f"\n#define {it} 5" for it in names) + "\n#define __attribute__(x) )"
        it = buffer(numbers(1))
        build(source, ["-w"]).k(QUEUE, [1], None, it, np.float32(1), numbers(2) * 20, np.int32(300), np.uint16(4000))
        self.assertEqual(read(it)[0], 4321)
        # This one would compile, with the wrong type.
        source = "typedef float real; kernel void k(global int *x, real a) { *x = a; }\n#define real int"
        build(source).k(QUEUE, [1], None, it, np.float32(7))
        self.assertEqual(read(it)[0], 7)

    def test_arguments_may_fill_the_size_that_is_promised(self) -> None:
        room = QUEUE.device.max_parameter_size - 128
        kinds = [("long", "i8", 1), ("float", "f4", 1), ("int16", "i4", 16), ("large", "i4", room // 4)]
        kinds += [("int4", "i4", 4), ("char", "i1", 1)] * IS_LONG
        for kind, dtype, width in kinds:
            # One that is kept in private memory takes a word there.
            values = (numbers(room // max(4, np.dtype(dtype).itemsize)) % 101).astype(dtype).reshape(-1, width)
            last = {"int16": ".sf", "int4": ".w", "large": f".all[{width - 1}]"}.get(kind, "")
            parameters = "".join(f"{kind} a{it}, " for it in range(len(values)))
            body = "".join(f"out[{it}] = a{it}{last};" for it in range(len(values)))
            source = f"typedef struct {{ int all[{width}]; }} large; kernel void k({parameters}global int *out)"
            for options in [[], ["-cl-opt-disable"]][: 1 + IS_LONG]:
                kernel, out = build(f"{source} {{ {body} }}", options).k, buffer(-numbers(len(values)))
                for index, value in enumerate([*values, out]):
                    kernel.set_arg(index, value)
                cl.enqueue_nd_range_kernel(QUEUE, kernel, [1], None)
                assert_array_equal(read(out), values[:, -1], kind)

    def test_recursion_is_refused_with_its_lines(self) -> None:
        use = "\nkernel void k(global int *it) { *it = f(*it); }"
        for source, words in [
            ("int f(int n) {\n volatile int kept[8] = {n};\n return n ? f(n - 1) + kept[0] : 0; }", ":3: error: `f`"),
            # The optimiser makes a loop of this one.
            ("static int f(int n) {\n return n > 9 ? f(n / 2) : n; }", "program.cl:2: error: `f` calls itself"),
            (
                "int f(int); __attribute__((overloadable)) int größe(int n) {\n return f(n); }\n"
                "int f(int n) { return n ? größe(n - 1) : 0; }",
                "cl:3: error: `f` calls itself.*\n.*cl:3: note: `f` calls `größe`\n.*cl:2: note: `größe` calls `f`",
            ),
            ("kernel void j(int n) {\n if (n) j(n - 1); } int f(int n) { return n; }", ":2: error: `j` calls itself"),
        ]:
            self.assertRaisesRegex(cl.Error, words, build, source + use)
        first = "int g(int); int f(int n) { return n ? g(n - 1) : 0; }" + use
        self.assertRaisesRegex(cl.Error, "LINK_PROGRAM", link, first, "int f(int); int g(int n) { return f(n); }")
        # Here each unit has an `f` of its own, and no kernel calls `h`.
        second = "static int f(int n) { return n; } int g(int n) { return f(n) + f(n); } void h(void) { h(); }"
        it = buffer(numbers(1) + 4)
        link(first, second).k(QUEUE, [1], None, it)
        self.assertEqual(read(it)[0], 6)

    def test_the_library_stays_within_the_private_memory_that_is_reported(self) -> None:
        calls = ["tan(x)", "sin(x)", "tgamma(-x / 1e29f)", "lgamma(-x / 1e29f)", 'printf("%.30f %a\\n", x, x)']
        source = """
            __attribute__((noinline)) int untouched(void) {
              volatile int below[1024];
              int count = 0;
              while (count < 1024 && below[count] == 12345) count++;
              for (int i = 0; i < 1024; i++) below[i] = 12345;
              return 4 * count;
            }"""
        for n, call in enumerate(calls):
            source += f"""
                __attribute__((noinline)) kernel void call{n}(global int *out, float x) {{ out[1] = {call}; }}
                kernel void measure{n}(global int *out, float x) {{
                  untouched(), call{n}(out, x), *out = 4096 - untouched();
                }}"""
        program, out = build(source), buffer(numbers(2))
        for n, call in enumerate(calls):
            getattr(program, f"measure{n}")(QUEUE, [1], None, out, np.float32(1.234e30))
            self.assertTrue(0 < read(out)[0] <= private_bytes(getattr(program, f"call{n}")), (call, read(out)))


unittest.main(argv=sys.argv[:1])
