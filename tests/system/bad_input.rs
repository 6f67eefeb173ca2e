//! Bad usage and bad input end with status 2 and a message that names the cause.

use crate::matrix::{Matrix, npy};
use crate::run::HELLO;
use crate::support::{Folder, Warpmesh};

#[test]
fn usage() {
    Folder::with("hello.c", HELLO).refuses_each(&[
        ("", &["Usage"]),
        ("gem 1x1x1", &["gemm"]),
        ("gemm 1x1x1 --engine fpga", &["rtl, model"]),
        ("gemm 1x1x1 --max-cycles soon", &["whole number"]),
        ("gemm 1x1x1 --vcd-depth 2", &["--fst", "--vcd"]),
        ("gemm 1x1x1 --vcd w.vcd --vcd-window 9:3", &["FROM must be less than TO"]),
        ("gemm 1x1x1 --config gemmini-int8 --activation swish", &["swish", "int8"]),
        ("run hello.c --out c.npy", &["--gemm"]),
        ("run hello.c --a a.npy", &["--b"]),
        ("run hello.c -O9", &["0, 1, 2, 3, s"]),
        ("cc hello.c", &["--out"]),
    ]);
}

#[test]
fn what_is_not_implemented_says_so() {
    Folder::new().refuses_each(&[
        ("regress --count 0", &["at least 1"]),
        ("regress --vcd a.vcd", &["needs `--replay FILE`"]),
        ("opencl --engine model -- ./absent -l", &["cannot start ./absent"]),
        ("opencl --devices 9 -- true", &["from 1 to 8 devices, not 9"]),
        ("opencl --engine model --link-latency 0 -- true", &["latency", "not 0"]),
        ("opencl --vcd run.vcd -- true", &["cannot record a waveform"]),
        ("gemm 1x1x1 --timeline t.png", &["t.png", "must end in .json or .svg"]),
        ("gemm 1x1x1 --threads 0", &["--threads", "zero"]),
        ("gemm 1x1x1 --lockstep --engine model", &["needs the `rtl` engine"]),
    ]);
}

#[test]
fn sizes() {
    Folder::with("hello.c", HELLO).refuses_each(&[
        ("gemm 64x64", &["`64x64`", "MxNxK"]),
        ("gemm 64x-1x64", &["MxNxK"]),
        ("gemm 8x0x8", &["N is 0"]),
        ("gemm 1x1x1048577", &["K is 1048577", "1048576"]),
        ("gemm 99999999999999999999x1x1", &["99999999999999999999", "1048576"]),
        ("gemm 65536x65536x1", &["C is 65536x65536", "268435456"]),
        ("gemm 16384x16384x16384", &["3221225472 bytes in all", "1409286144"]),
        ("run hello.c --gemm 4096x64x2048", &["A is 4096x2048", "16777216"]),
    ]);
}

#[test]
fn configurations() {
    let folder = Folder::with("typo.toml", "elment = 'fp16'\n");
    folder.write("broken.toml", "dim = 8\ncores =\n").write("wide.toml", b"\xFF\xFEd\0i\0m\0");
    folder.refuses_each(&[
        ("gemm 1x1x1 --set dim=12", &["dim = 12", "power of two", "try dim = 16"]),
        ("config --set dim=32 --set scratchpad_kib=4", &["scratchpad_kib = 4", "try"]),
        ("config --set lane=4", &["`lanes`"]),
        ("config --config virgo-fp61", &["did you mean `virgo-fp16`"]),
        ("config --config absent.toml", &["absent.toml", "No such file"]),
        ("config --config typo.toml", &["typo.toml", "`element`"]),
        ("config --config broken.toml", &["broken.toml", "line 2"]),
        ("config --config wide.toml", &["wide.toml", "UTF-8"]),
    ]);
}

#[test]
fn arrays() {
    let good = Matrix::small(3, 4, 1).npy("<f4");
    let folder = Folder::with("a.npy", &good);
    let with = |value| Matrix::from_fn(4, 2, |i, j| if (i, j) == (2, 1) { value } else { 0.0 }).fortran_npy("<f8");
    folder.write("b.npy", with(0.0)).write("half.npy", with(0.5)).write("large.npy", with(128.0));
    folder.write("vast.npy", with(1e6)).write("cut.npy", &good[..good.len() - 1]).write("text.npy", "1,2\n3,4\n");
    folder.write("cube.npy", npy("<f4", false, "(1, 1, 1)", &[0; 4]));
    folder.write("none.npy", npy("<f4", false, "(0, 4)", &[]));
    folder.write("complex.npy", npy("<c8", false, "(1, 1)", &[0; 8]));
    folder.write("huge.npy", npy("<f4", false, "(100000, 100000)", &[])).write("hello.c", HELLO);
    folder.refuses_each(&[
        ("gemm a.npy", &["a.npy is only A"]),
        ("gemm a.npy absent.npy", &["absent.npy", "No such file"]),
        ("gemm b.npy a.npy", &["b.npy is 4x2 and a.npy is 3x4"]),
        ("gemm a.npy b.npy --transpose-a", &["a.npy is 3x4 (to be transposed) and b.npy is 4x2"]),
        ("run hello.c --a b.npy --b a.npy", &["b.npy is 4x2 and a.npy is 3x4"]),
        ("gemm a.npy b.npy --bias a.npy", &["a.npy is 3x4", "3x2 or one row of 2"]),
        ("gemm a.npy half.npy --set element=int8", &["half.npy", "element [2, 1] is 0.5"]),
        ("gemm a.npy large.npy --set element=int8", &["large.npy", "element [2, 1] is 128", "int8"]),
        ("gemm a.npy vast.npy --set element=fp16", &["vast.npy", "element [2, 1]", "float16"]),
        ("gemm cut.npy b.npy", &["cut.npy", "truncated"]),
        ("gemm text.npy b.npy", &["text.npy", "not a .npy file"]),
        ("gemm cube.npy b.npy", &["cube.npy is 1x1x1", "two dimensions"]),
        ("gemm none.npy b.npy", &["none.npy is 0x4"]),
        ("gemm complex.npy b.npy", &["complex.npy", "<c8"]),
        ("gemm huge.npy b.npy", &["huge.npy", "100000x100000", "limit"]),
    ]);
}

#[test]
fn programs() {
    let folder = Folder::with("hello.c", HELLO);
    folder.warpmesh("cc hello.c -o hello.elf").succeeds();
    let mut foreign = folder.read("hello.elf");
    folder.write("cut.elf", &foreign[..200]);
    foreign[18] = 40; // e_machine: Arm
    folder.write("arm.elf", foreign).write("notes.txt", "hello").write("syntax.c", "int main(void) {\n  return }\n");
    folder.write("undefined.c", "int lost(void);\nint main(void) { return lost(); }\n");
    folder.refuses_each(&[
        ("run absent.c", &["absent.c", "No such file"]),
        ("run syntax.c", &["syntax.c:2", "expected expression"]),
        ("cc syntax.c -o hello.elf", &["syntax.c:2"]),
        ("run undefined.c", &["lost"]),
        ("run cut.elf", &["cut.elf", "truncated"]),
        ("run arm.elf", &["arm.elf", "another machine"]),
        ("run notes.txt", &["notes.txt", "neither an ELF file"]),
        ("run hello.elf -DX", &["already compiled"]),
    ]);
}

#[test]
fn loads_and_saves() {
    let folder = Folder::with("word.c", "volatile int word;\nint main(void) { return word; }\n");
    folder.write("five.bin", "12345").write("long.npy", Matrix::small(1, 1, 1).npy("<i8"));
    folder.refuses_each(&[
        ("run word.c --load five.bin", &["NAME=FILE"]),
        ("run word.c --load wrod=five.bin", &["no symbol named `wrod`"]),
        ("run word.c --load word=five.bin", &["five.bin", "has 4 bytes", "has 5 bytes"]),
        ("run word.c --load 0xA0000000:4=long.npy", &["long.npy", "int64", "8 bytes", "state a type"]),
        ("run word.c --load word:flaot32=long.npy", &["`flaot32` is not a type", "float32, "]),
        ("run word.c --save word:int64=out.npy", &["4 bytes", "int64"]),
        ("run word.c --save word:int8:3x1=out.npy", &["4 values of int8", "not 3x1"]),
        ("run word.c --save word:int8:two=out.npy", &["expected a shape"]),
        ("run word.c --save word:int8:4:4=out.npy", &["nothing may follow"]),
        ("run word.c --load 0xA0000000=five.bin", &["ADDRESS:BYTES"]),
        ("run word.c --save 0x1000:4=out.bin", &["0x1000", "not in memory"]),
        ("run word.c --save 0xA0000000:99999999999=out.bin", &["not in memory"]),
    ]);
}

#[test]
fn outputs() {
    let folder = Folder::with("hello.c", HELLO);
    folder.write("in.npy", "data").write("in.toml", "dim = 4").refuses_each(&[
        ("gemm 1x1x1 --out absent/c.npy", &["cannot write absent/c.npy"]),
        ("gemm 1x1x1 --report .", &["it is a folder"]),
        ("gemm 1x1x1 --vcd hello.c/w.vcd", &["cannot write hello.c/w.vcd"]),
        ("gemm 1x1x1 --out same --report ./same", &["twice"]),
        ("run hello.c --save main=absent/main.bin", &["cannot write absent/main.bin"]),
        ("cc hello.c -o hello.c", &["cannot write hello.c", "twice"]),
        ("gemm in.npy absent.npy --report in.npy", &["cannot write in.npy", "twice"]),
        ("gemm 1x1x1 --bias in.npy --out in.npy", &["cannot write in.npy", "twice"]),
        ("gemm 1x1x1 --config in.toml --report in.toml", &["cannot write in.toml", "twice"]),
        ("attention q.npy k.npy in.npy --out in.npy", &["cannot write in.npy", "twice"]),
        ("run hello.c --load x=in.npy --vcd in.npy", &["cannot write in.npy", "twice"]),
        ("run hello.c --config in.toml --report in.toml", &["cannot write in.toml", "twice"]),
        ("regress --config in.toml --junit in.toml", &["cannot write in.toml", "twice"]),
        ("cc hello.c --config in.toml -o in.toml", &["cannot write in.toml", "twice"]),
        ("verilog --out hello.c", &["hello.c"]),
    ]);
}
