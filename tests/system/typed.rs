//! `--load` and `--save` take types and shapes from the debug information, and guess none.

use npyz::NpyFile;

use crate::matrix::{Matrix, npy};
use crate::support::{Folder, Warpmesh};

/// The type, the shape and the data of a `.npy` file.
#[track_caller]
fn parts(folder: &Folder, name: &str) -> (String, Vec<u64>, Vec<u8>) {
    let bytes = folder.read(name);
    let file = NpyFile::new(&bytes[..]).unwrap();
    (file.dtype().descr().replace('\'', ""), file.shape().into(), file.into_inner().into())
}

/// `count` values from 1 up.
fn counting(count: u64) -> Matrix {
    Matrix::from_fn(1, count as usize, |_, n| n as f64 + 1.0)
}

fn vector(values: &Matrix, kind: &str) -> Vec<u8> {
    npy(kind, false, &format!("({},)", values.columns), &values.bytes(kind))
}

/// A program that only keeps `names`, which `declarations` declares.
fn keeping(declarations: &str, names: &[&str]) -> String {
    let uses: String =
        names.iter().map(|name| format!("__asm__ volatile(\"\" :: \"r\"(&{name}) : \"memory\");\n")).collect();
    format!("#include <stdbool.h>\n#include <include/gemmini_params.h>\n{declarations}\nint main(void) {{\n{uses}}}\n")
}

#[test]
fn integers_become_floats_and_an_int_matrix_is_saved_as_one() {
    let source = r#"
        #include <stdio.h>
        float in[8];
        volatile int out[2][4];
        int main(void) { out[1][3] = 8; printf("%g\n", in[7]); }"#;
    let folder = Folder::with("k.c", source);
    for kind in ["<i4", "<f8"] {
        folder.write("x.npy", vector(&counting(8), kind));
        let ran = folder.warpmesh("run k.c --engine model --set cores=1 --load in=x.npy --save out=y.npy");
        assert_eq!(ran.ends(0, &["converted to float32"]).stdout, "8\n");
        assert_eq!(parts(&folder, "y.npy"), ("<i4".into(), vec![2, 4], [&[0; 28][..], &[8, 0, 0, 0]].concat()));
    }
}

/// A variable's name, its NumPy type and its shape.
type Variable<'a> = (&'a str, &'a str, &'a [u64]);

/// Loads each variable from float64, and expects the same values back in its own type and shape.
fn round_trip(file: &str, declarations: &str, variables: &[Variable], options: &str) {
    let folder = Folder::with(file, keeping(declarations, &Vec::from_iter(variables.iter().map(|it| it.0))));
    let mut run = format!("run {file} --engine model {options}");
    for (n, (name, _, shape)) in variables.iter().enumerate() {
        folder.write(&format!("in{n}.npy"), vector(&counting(shape.iter().product()), "<f8"));
        run += &format!(" --load {name}=in{n}.npy --save {name}=out{n}.npy");
    }
    folder.warpmesh(&run).succeeds();
    for (n, &(name, kind, shape)) in variables.iter().enumerate() {
        let expected = (kind.into(), shape.into(), counting(shape.iter().product()).bytes(kind));
        assert_eq!(parts(&folder, &format!("out{n}.npy")), expected, "{name} with {options}");
    }
}

#[test]
fn every_way_to_declare_numbers_is_understood() {
    let c = "
        typedef volatile short row[3];
        typedef struct { row rows[2]; } tile;
        typedef float quad __attribute__((vector_size(16)));
        enum colour { NONE = -1, RED };
        extern double later[];
        struct { float x, y; struct { float z[2]; } more; } points[3];
        tile tiles[2]; quad quads[2]; enum colour colours[3]; bool flag; static char text[200]; signed char tiny;
        double later[2]; long words[2]; void *pointer; unsigned long long wide[1] = {7};";
    let cpp = "
        template <class T, int N> struct array { static const int size = N; T elements[N]; T &at(int); };
        struct derived : array<float, 2> {};
        enum class small : unsigned char {};
        namespace space { array<array<int, 3>, 2> nested; }
        struct holder { static derived member; };
        derived holder::member; small smalls[2]; char16_t letters[2];";
    for compiler in ["clang", "gcc"] {
        for (target, long, pointer) in [("rv32", "<i4", "<u4"), ("rv64", "<i8", "<u8")] {
            let options = format!("--compiler {compiler} --target {target}");
            let in_c: [Variable; 11] = [
                ("points", "<f4", &[3, 4]),
                ("tiles", "<i2", &[2, 2, 3]),
                ("quads", "<f4", &[2, 4]),
                ("colours", "<i4", &[3]),
                ("flag", "|b1", &[]),
                ("text", "|u1", &[200]),
                ("tiny", "|i1", &[]),
                ("later", "<f8", &[2]),
                ("words", long, &[2]),
                ("pointer", pointer, &[]),
                ("wide", "<u8", &[1]),
            ];
            round_trip("k.c", c, &in_c, &options);
            let in_cpp: [Variable; 4] = [
                ("space::nested", "<i4", &[2, 3]),
                ("holder::member", "<f4", &[2]),
                ("smalls", "|u1", &[2]),
                ("letters", "<u2", &[2]),
            ];
            round_trip("k.cpp", cpp, &in_cpp, &options);
        }
    }
    round_trip("k.c", "_Float16 halves[3];", &[("halves", "<f2", &[3])], "");
}

#[test]
fn elem_t_holds_the_units_floats_and_a_plain_uint16_t_must_be_explained() {
    let folder = Folder::with("k.c", keeping("elem_t a[2]; uint16_t plain[2];", &["a", "plain"]));
    folder.write("x.npy", vector(&counting(2), "<f4"));
    for (element, name, kind, bits) in [("fp16", "float16", "<f2", 0x3C), ("bf16", "bfloat16", "<f4", 0x3F)] {
        let bits = [if element == "bf16" { 0x80 } else { 0 }, bits, 0, 0x40];
        folder.write("bits.npy", npy("<u2", false, "(2,)", &bits));
        let run = |files: &str| folder.warpmesh(&format!("run k.c --engine model --set element={element} {files}"));
        for input in ["x.npy", "bits.npy"] {
            run(&format!("--load a={input} --load plain:{name}=x.npy --save a=a.npy --save a=a --save plain=plain"))
                .succeeds();
            assert_eq!([folder.read("a"), folder.read("plain")], [bits; 2]);
            assert_eq!(parts(&folder, "a.npy"), (kind.into(), vec![2], counting(2).bytes(kind)));
        }
        run("--load plain=x.npy").refuses(&["plain:uint16", &format!("plain:{name}")]);
    }
}

#[test]
fn values_and_shapes_that_do_not_fit_are_refused_by_name() {
    let declarations = "int m[2][4]; bool flags[8]; long double vast[8]; _Complex float z[8];";
    let folder = Folder::with("k.c", keeping(declarations, &["m", "flags", "vast", "z"]));
    folder.warpmesh("cc k.c -o k.elf").succeeds();
    let run = |place: &str, x: Matrix| {
        folder.write("x.npy", x.npy("<f8")).warpmesh(&format!("run k.elf --engine model --load {place}=x.npy"))
    };
    let ones = |rows, columns| Matrix::from_fn(rows, columns, |_, _| 1.0);
    run("m", ones(4, 2)).refuses(&["--load m", "x.npy is 4x2, but m is 2x4"]);
    run("m", ones(2, 3)).refuses(&["x.npy is 2x3, but m is 2x4"]);
    run("m", ones(1, 9)).refuses(&["x.npy is 1x9, but m is 2x4"]);
    run("m", Matrix::from_fn(2, 4, |i, _| i as f64 / 2.0)).refuses(&["--load m", "[1, 0] is 0.5", "int32"]);
    run("flags", counting(8)).refuses(&["--load flags", "[0, 1] is 2", "bool"]);
    run("vast", ones(1, 8)).refuses(&["--load vast", "long double"]);
    run("z", ones(1, 8)).refuses(&["--load z", "complex"]);
    run("m", ones(1, 4)).ends(0, &["fills only 16 of the 32 bytes"]);
    run("m", ones(8, 1)).succeeds();
    run("flags", ones(2, 4)).succeeds();
}

#[test]
fn without_a_type_nothing_is_guessed_and_one_may_be_stated() {
    let folder = Folder::with("k.c", keeping("struct { int a; float b[3]; } mixed; float in[4];", &["mixed", "in"]));
    folder.write("x.npy", vector(&counting(2), "<f8")).warpmesh("cc k.c -o k.elf").succeeds();
    folder.run("riscv64-unknown-elf-strip", "--strip-debug k.elf -o bare.elf").succeeds();
    for (file, place) in [("k.elf", "mixed"), ("k.elf", "0xA0000000:16"), ("bare.elf", "in")] {
        let run = |from, to| {
            folder.warpmesh(&format!("run {file} --engine model --load {place}{from}=x.npy --save {place}{to}=y.npy"))
        };
        if place != "mixed" {
            run("", "").ends(0, &["float64 values of x.npy are loaded as they are", "saved as bytes"]);
        } else {
            run("", "").refuses(&[&format!("--load {place}"), "x.npy holds float64", "state a type"]);
            run(":float64", "").ends(0, &["saved as bytes"]);
        }
        assert_eq!(parts(&folder, "y.npy"), ("|u1".into(), vec![16], counting(2).bytes("<f8")));
        run(":int32", ":Int32:2x2").succeeds();
        assert_eq!(
            parts(&folder, "y.npy"),
            ("<i4".into(), vec![2, 2], [counting(2).bytes("<i4"), vec![0; 8]].concat())
        );
    }
}
