//! The headers: each stands alone and is free of warnings, and Virgo's kernel compiles against them.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use bytemuck::cast_slice;
use warpmesh_isa::Config;
use warpmesh_isa::map::{ARGUMENTS, OPERAND_A, OPERAND_B, RESULT};
use warpmesh_model::Gemm;
use warpmesh_sw::{
    Compiler, KernelArguments, Optimization, Options, Target, compile, gemmini_params, is_source, write_tree,
};
use warpmesh_testing::{Folder, Ran, files_under, shared_input};

use crate::harness::{clean, in_repository, load, machine, read, run, run_own_build, strict};

warpmesh_testing::tiers! {
    long_kernels:
    all_are_clean_in_both_languages_under_both_compilers,
    scales_and_test_utilities_work_in_cpp_too,
}

/// Builds `text` with no warning, as C99 with GNU extensions or as C++17.
fn build_strictly(description: &str, compiler: Compiler, extension: &str, text: &str) {
    let ((config, target), name) = (machine(description), format!("test.{extension}"));
    let mut options = strict(compiler, Optimization::O2, target);
    options.flags.push(if extension == "c" { "-std=gnu99" } else { "-std=gnu++17" }.into());
    clean(compile(&config, &[Folder::with(&name, text).path(&name)], &options));
}

fn all_are_clean_in_both_languages_under_both_compilers(is_long: bool) {
    let portable = "#include \"include/gemmini_testutils.h\"\n#include <warpmesh/matmul.h>\n#include \"common.h\"\n";
    let cluster = "#include \"gemmini_mmio.h\"\n#include <vx_print.h>\n#include <warpmesh/conv.h>\n";
    let kernel = include_str!("../../sw/device/kernels/gemm.c");
    let builds = Compiler::ALL.iter().flat_map(|&compiler| ["c", "cpp"].map(|extension| (compiler, extension)));
    // In the short form, each compiler takes one language.
    for (compiler, extension) in builds.step_by(if is_long { 1 } else { 3 }) {
        for description in ["virgo-fp32", "virgo-fp16", "gemmini-int8", "virgo-fp32 element=bf16 load_scale=false"] {
            build_strictly(description, compiler, extension, &format!("{portable}{cluster}{kernel}"));
        }
        let attention = include_str!("../../sw/device/kernels/attention.c");
        for description in ["virgo-attention", "virgo-fp16"] {
            build_strictly(description, compiler, extension, &format!("{portable}{cluster}{attention}"));
        }
        build_strictly("gemmini-int8 rv64", compiler, extension, &format!("{portable}int main(void) {{}}\n"));
    }
}

/// Their names do not clash, either.
#[test]
fn the_operators_on_the_warps_are_clean_in_cpp_beside_the_products() {
    let names = ["gemm", "attention", "map", "copy", "reduce", "softmax", "norm", "pool"];
    let includes = names.map(|name| format!("#include <warpmesh/{name}.h>\n")).concat();
    for &compiler in Compiler::ALL.iter() {
        build_strictly(
            "virgo-attention",
            compiler,
            "cpp",
            &format!("#include <include/gemmini.h>\n{includes}int main() {{}}\n"),
        );
    }
}

/// As a user's own build would see them, with nothing from the driver.
#[test]
fn the_written_tree_is_complete_and_each_file_stands_alone() {
    let folder = Folder::new();
    let tree = folder.path("not yet made");
    write_tree(&Config::default(), &tree).unwrap();

    let device = in_repository("sw/device");
    let is_for_the_cluster =
        |file: &&PathBuf| !["templates", "scalar"].iter().any(|it| file.starts_with(device.join(it)));
    for file in files_under(&device).iter().filter(is_for_the_cluster) {
        assert!(tree.join(file.strip_prefix(&device).unwrap()).is_file(), "{} is not embedded", file.display());
    }

    let check = |flags: &[&str], files: Vec<PathBuf>| {
        let mut gcc = Command::new("riscv64-unknown-elf-gcc");
        gcc.args(["--specs=picolibc.specs", "-march=rv32imaf", "-mabi=ilp32f", "-fsyntax-only", "-Wall", "-Wextra"]);
        assert_eq!(Ran::of(gcc.current_dir(&tree).arg("-Iinclude").args(flags).args(files)).succeeds().stderr, "");
    };
    let includers = |subfolder: &str| {
        // That one is C++ only, and is included by the C++ kernels below.
        let headers = files_under(&tree.join(subfolder)).into_iter().filter(|it| !it.ends_with("vx_tensor.h"));
        let includer = |(index, header): (usize, PathBuf)| {
            let (name, header) = (format!("{subfolder}{index}"), header.strip_prefix(tree.join(subfolder)).unwrap());
            folder.write(&name, format!("#include <{}>\n", header.display())).path(&name)
        };
        headers.enumerate().map(includer).collect()
    };
    check(&["-xc", "-std=gnu99"], includers("include"));
    check(&["-Ic++"], ["gemm_wmma.cpp", "gemm_simt.cpp"].map(|name| tree.join("kernels").join(name)).into());
    check(&["-std=gnu99"], ["cluster.c", "hart.c", "libc.c"].map(|name| tree.join("runtime").join(name)).into());
}

#[test]
fn the_manuals_example_builds_by_the_manuals_commands() {
    let manual = fs::read_to_string(in_repository("docs/programming.md")).unwrap();
    let block = |opening| manual.split_once(opening).unwrap().1.split_once("```").unwrap().0;
    let folder = Folder::with("kernel.c", block("```c\n"));
    assert_eq!(run_own_build(&folder, block("```sh\nwarpmesh cc --headers DIR\n")).1, "-2 -2\n");
}

/// The driver compiles the library with its callers. Here it is compiled alone, and linked.
#[test]
fn the_operator_library_also_links_as_objects_of_its_own() {
    for (program, description, compiler) in [
        ("library_matmul", "virgo-fp16 dim=4 rv64", Compiler::Gcc),
        ("library_elementwise", "gemmini-int8 dim=4 rv64", Compiler::Clang),
        ("gemm_start", "virgo-fp32", Compiler::Clang),
    ] {
        let ((config, target), folder) = (machine(description), Folder::new());
        write_tree(&config, &folder.path("")).unwrap();
        let program = in_repository(&format!("tests/programs/{program}.c"));
        let mut sources = files_under(&folder.path("lib"));
        sources.retain(|it| is_source(it));
        sources.push(program.clone());
        let mut options = strict(compiler, Optimization::O1, target);
        options.flags.push("-UWM_UNITY_BUILD".into());
        let built = clean(compile(&config, &sources, &options));
        assert_eq!(run(&mut load(&config, &built)).1, fs::read_to_string(program.with_extension("expected")).unwrap());
    }
}

#[test]
fn parameters_have_the_values_that_programs_expect() {
    let names = ["DIM", "BANK_NUM", "BANK_ROWS", "ACC_ROWS", "MAX_BLOCK_LEN", "MAX_BLOCK_LEN_ACC"];
    let flags = ["ELEM_T_IS_FLOAT", "ELEM_T_IS_LOWPREC_FLOAT", "HAS_MVIN_ACC_SCALE", "ACC_READ_FULL_WIDTH"];
    for (preset, values, defined) in [
        ("virgo-fp32", [8, 4, 512, 512, 2, 2], [true, false, true, true]),
        ("virgo-attention", [8, 8, 1024, 512, 2, 2], [true, false, true, true]),
        ("virgo-fp16", [16, 4, 1024, 512, 2, 1], [true, true, false, false]),
        ("gemmini-int8", [16, 4, 4096, 1024, 4, 1], [false, false, false, true]),
    ] {
        let header = gemmini_params(&machine(preset).0);
        for (name, value) in names.into_iter().zip(values) {
            assert!(header.contains(&format!("#define {name} {value}\n")), "{name} of {preset}");
        }
        assert_eq!(flags.map(|flag| header.contains(&format!("#define {flag}\n"))), defined, "{preset}");
    }
}

/// On 16-bit floats a scale's meaning depends on its type, which each language and compiler works out for itself.
fn scales_and_test_utilities_work_in_cpp_too(is_long: bool) {
    let folder = Folder::new();
    let machines = ["virgo-fp16", "virgo-fp32 element=bf16", "gemmini-int8", "virgo-fp32"];
    let builds = machines.iter().flat_map(|machine| Compiler::ALL.iter().map(move |&compiler| (machine, compiler)));
    for (description, compiler) in builds.step_by(if is_long { 1 } else { 3 }) {
        for name in ["library_scales", "library_testutils"] {
            let (config, target) = machine(&format!("{description} dim=2 rv64"));
            let program = in_repository(&format!("tests/programs/{name}.c"));
            let source = folder.write("test.cpp", format!("#include \"{}\"\n", program.display())).path("test.cpp");
            let built = clean(compile(&config, &[source], &strict(compiler, Optimization::O1, target)));
            let expected = fs::read_to_string(program.with_extension("expected")).unwrap();
            assert_eq!(run(&mut load(&config, &built)).1, expected, "{name} on {description} by {compiler:?}");
        }
    }
}

#[test]
fn calling_what_is_unsupported_does_not_compile() {
    let folder = Folder::new();
    let calls = "tiled_conv_auto(1, 2); tiled_norm_auto(1, 2); return counter_read(0);";
    let source = folder
        .write("test.c", format!("#include \"include/gemmini.h\"\nint main(void) {{ {calls} }}\n"))
        .path("test.c");
    for &compiler in Compiler::ALL {
        let options = strict(compiler, Optimization::O0, Target::Cluster);
        let refusal = compile(&Config::default(), &[&source], &options).unwrap_err().to_string();
        for reason in ["has no convolution loop", "has no normalisation", "only the RV64 hart can read a counter"] {
            assert!(refusal.contains(reason), "{refusal}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_virgos_kernel_builds_and_runs_at_every_level() {
    run_virgos_kernel(false);
}

#[test]
#[ignore = "long"]
fn long_kernels_shared_virgos_kernel_runs_in_both_forms_at_every_level() {
    run_virgos_kernel(true);
}

fn run_virgos_kernel(is_long: bool) {
    let source = shared_input("virgo_gemm.cpp");
    let config = Config::default();
    let operand: Vec<_> = (0..64 * 64).map(|index| index as f32).collect();
    let wanted = Gemm { dim: 8, m: 64, n: 64, k: 64, a: &operand, b: &operand, bias: None }.sums();
    let arguments = KernelArguments { m: 64, n: 64, k: 64, a: OPERAND_A, b: OPERAND_B, c: RESULT };
    let builds =
        Compiler::ALL.iter().flat_map(|&compiler| Optimization::ALL.iter().map(move |&level| (compiler, level)));
    for (turn, (compiler, optimization)) in builds.enumerate() {
        for radiance in if is_long { vec![false, true] } else { vec![turn % 2 == 1] } {
            let mut options = Options::default();
            (options.compiler, options.optimization) = (compiler, optimization);
            options.defines.extend(radiance.then(|| "RADIANCE".into()));
            let mut machine = load(&config, &clean(compile(&config, &[&source], &options)));
            machine.write(ARGUMENTS, &arguments.to_bytes()).unwrap();
            machine.write(OPERAND_A, cast_slice(&operand)).unwrap();
            machine.write(OPERAND_B, cast_slice(&operand)).unwrap();
            let (outcome, console) = run(&mut machine);
            assert!(outcome.is_success() && console.starts_with("start\n\ncomplete\n"), "{options:?}: {console}");
            assert!(read(&mut machine, RESULT, 4 * wanted.len()) == cast_slice::<f32, u8>(&wanted), "{options:?}");
        }
    }
}

/// Both headers are compiled together, and each of the skeleton's declarations must have its like in ours.
#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_fragments_have_every_declaration_of_the_skeleton() {
    let path = shared_input("vx_tensor_skeleton.h");
    let skeleton = fs::read_to_string(&path).unwrap();
    let after = |word: &'static str| skeleton.lines().filter_map(move |line| line.trim().strip_prefix(word));
    let mut checks = String::new();
    for (name, _) in after("void ").filter_map(|rest| rest.split_once('(')) {
        let arguments = match name {
            "mma_sync" => "F, F, F, F",
            "store_matrix_sync" => "T, F",
            _ => "F",
        };
        checks += &format!(
            "keep = (void *)static_cast<Like<decltype(&theirs::{name}<{arguments}>)>>(&tensor::{name}<{arguments}>);\n"
        );
    }
    assert_eq!(checks.lines().count(), 4);
    for list in after("enum ").map(|rest| rest.split(['{', '}']).nth(1).unwrap()) {
        checks.extend(list.split(',').map(|name| format!("static_assert(+theirs::{name} == +tensor::{name});\n")));
    }
    let text = format!(
        r#"#pragma GCC diagnostic ignored "-Wunused-parameter"
        #define tensor theirs
        #include "{}"
        #undef tensor
        #undef __VX_TENSOR_H__
        #include <type_traits>
        #include <vx_tensor.h>
        template <class T>
        using Ours = std::conditional_t<std::is_same_v<T, theirs::mem_layout_t>, tensor::mem_layout_t, T>;
        template <class... Parameters> auto like(void (*)(Parameters...)) -> void (*)(Ours<Parameters>...);
        template <class Function> using Like = decltype(like(Function()));
        void *volatile keep;
        template <class T> void check() {{
          using F = tensor::fragment<T, tensor::col_major>;
          using G = theirs::fragment<T, theirs::col_major>;
          static_assert(std::is_same_v<typename F::DType, typename G::DType> && +F::Layout == +G::Layout);
          static_assert(std::is_same_v<typename F::VType, typename G::VType> && sizeof(F) == sizeof(G));
          static_assert(std::is_same_v<decltype(F::data), decltype(G::data)>);
          {checks}
        }}
        int main() {{ check<float>(), check<int32_t>(); }}"#,
        path.display()
    );
    Compiler::ALL.iter().for_each(|&compiler| build_strictly("virgo-fp32", compiler, "cpp", &text));
}
