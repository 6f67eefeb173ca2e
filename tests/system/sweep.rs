//! `warpmesh sweep`: the table, the page, resuming, and Slurm.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Folder, Ran, Warpmesh, is_alive, repository, signal, wait_for};

/// A name that a spreadsheet, a browser and a shell would each like to run.
const NAME: &str = "=1+1, \"größe\" <img src=x onerror=alert(1)> $(touch pwned)";

const GRID: &str = "
engine = 'model'
[[config]]
dim = [4, 8]
[[config]]
name = 'cramped'
dim = 32
scratchpad_kib = 4
[[workload]]
name = '''NAME'''
gemm = ['8x8x8', '32x16x24']
";

/// Ends when the word `gate` is not 0, which a load makes it; until then it runs for as long as it is let.
const GATED: &str = "volatile int gate;\nint main(void) { while (!gate) {} return 0; }\n";

fn grid() -> Folder {
    Folder::with("grid.toml", format!("name = '''{NAME}'''{}", GRID.replace("NAME", NAME)))
}

fn rows(folder: &Folder, out: &str) -> Vec<BTreeMap<String, String>> {
    let mut table = csv::Reader::from_path(folder.path(out).join("results.csv")).unwrap();
    table.deserialize().map(Result::unwrap).collect()
}

fn column(folder: &Folder, name: &str) -> Vec<String> {
    rows(folder, "out").iter().map(|row| row[name].clone()).collect()
}

/// When each report in `out` was written.
fn reports(folder: &Folder) -> BTreeMap<std::path::PathBuf, std::time::SystemTime> {
    let points = fs::read_dir(folder.path("out/points")).into_iter().flatten();
    let files = points.map(|it| it.unwrap().path().join("report.json"));
    files.filter_map(|path| Some((path.clone(), path.metadata().ok()?.modified().ok()?))).collect()
}

#[test]
fn each_row_is_what_its_command_gives_and_a_failure_stops_nothing() {
    let folder = grid();
    folder
        .warpmesh("sweep grid.toml --out out")
        .ends(1, &["4 of 6 points succeeded", "on cramped: scratchpad_kib = 4"]);
    let configs = ["virgo-fp32 dim=4", "virgo-fp32 dim=8", "cramped"];
    assert_eq!(column(&folder, "config"), configs.map(|it| [it; 2]).concat());
    assert_eq!(column(&folder, "status"), ["ok", "ok", "ok", "ok", "failed", "failed"]);
    assert_eq!(column(&folder, "macs"), ["512", "12288", "512", "12288", "", ""]);
    assert_eq!(column(&folder, "workload")[0], format!("'{NAME} 8x8x8"));
    assert!(column(&folder, "message")[5].contains("try scratchpad_kib = 16"));

    let row = &rows(&folder, "out")[1];
    folder.warpmesh(&format!("{} --report alone.json", row["command"].strip_prefix("warpmesh").unwrap())).is_exact();
    let alone = folder.json("alone.json");
    assert_eq!((&row["kernel_cycles"], &*row["dim"]), (&alone["kernel_cycles"].to_string(), "4"));
    assert_eq!(folder.json(&format!("out/{}/report.json", row["folder"]))["cycles"], alone["cycles"]);
    assert_eq!(folder.names(), ["alone.json", "grid.toml", "out"]);
}

/// What `tests/sweep/inspect.html` finds in the page in `out`, of which no part may be cut off, loaded or unsaveable.
fn browse(folder: &Folder) -> Value {
    fs::copy(repository().join("tests/sweep/inspect.html"), folder.path("inspect.html")).unwrap();
    let flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
                 --user-data-dir=profile --allow-file-access-from-files --window-size=1200,900 --dump-dom";
    let mut chromium = folder.tool("chromium", flags);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox")).env("HOME", folder.path(""));
    let ran = Ran::of(chromium.arg(format!("file://{}", folder.path("inspect.html").display())));
    let seen = ran.succeeds().stdout.split("<!--seen").nth(1).and_then(|it| it.split("seen-->").next());
    let seen: Value = serde_json::from_str(seen.unwrap_or_else(|| panic!("{}", ran.stdout))).unwrap();
    assert_eq!(json!([seen["cut"], seen["loaders"], seen["overflow"]]), json!([[], 0, [0, 0]]));
    for file in seen["saved"].as_array().unwrap() {
        assert_eq!(json!([file["root"], file["errors"]]), json!(["http://www.w3.org/2000/svg", 0]));
    }
    seen
}

fn numbers(folder: &Folder, name: &str) -> Vec<f64> {
    column(folder, name).iter().filter_map(|it| it.parse().ok()).collect()
}

/// Whether one of the saved plots has all of these texts.
fn is_saved(seen: &Value, texts: &[&str]) -> bool {
    let has_all = |file: &Value| texts.iter().all(|it| file["texts"].as_array().unwrap().contains(&json!(it)));
    seen["saved"].as_array().unwrap().iter().any(has_all)
}

#[test]
fn a_browser_names_sorts_and_saves_the_points_and_shows_the_names_as_text() {
    let folder = grid();
    folder.warpmesh("sweep grid.toml --out out").ends(1, &[]);
    let seen = browse(&folder);
    assert_eq!([&seen["title"], &seen["heading"]], [NAME; 2]);
    let targets = json!({"settings": [2, 2, 2, 2], "front": [2, 2, 2, 2, 2, 2], "roofline": [2, 2], "utilisation": [4], "points": []});
    assert_eq!(json!([seen["targets"], seen["rows"], seen["failed"]]), json!([targets, 6, 2]));
    assert_eq!([&seen["tips"][0][0], &seen["tips"][0][1]], ["1. virgo-fp32 dim=4", &format!("{NAME} 8x8x8")]);
    assert!(is_saved(&seen, &["dim", "4", "8", "kernel cycles", "estimated energy (µJ)"]));
    assert!(is_saved(&seen, &["estimated area (LUT equivalents)", "on it"]));
    assert!(seen["saved"].to_string().contains("<img src=x"));

    let (cycles, mut order) = (numbers(&folder, "kernel_cycles"), [1, 2, 3, 4]);
    order.sort_by_key(|point| cycles[point - 1] as u64);
    let [a, b, c, d] = order;
    assert_eq!(seen["sorted"], json!([[a, b, c, d, 5, 6], [d, c, b, a, 5, 6]]));
}

#[test]
fn the_slope_is_the_narrower_way_to_memory_and_the_front_leaves_out_what_is_beaten() {
    let configs = "[[config]]\ndram_bytes_per_cycle = [32, 4]\n[[config]]\naxi_bytes = 8\n";
    let folder = Folder::with("grid.toml", format!("engine = 'model'\n{configs}[workload]\ngemm = '8x8x8'"));
    folder.warpmesh("sweep grid.toml --out out").succeeds();
    assert_eq!(column(&folder, "bytes_per_cycle"), ["32", "4", "8"]);
    assert_eq!(column(&folder, "area_source"), ["estimate"; 3]);
    // Slower memory saves no area, but a narrower bus does.
    assert_eq!(column(&folder, "pareto"), ["true", "false", "true"]);
    let [area, luts, dsps, brams] =
        ["area", "estimated_luts", "estimated_dsps", "estimated_brams"].map(|it| numbers(&folder, it));
    assert_eq!([area[0], area[1]], [luts[0] + 180.0 * (dsps[0] + brams[0]); 2]);
    assert!(area[2] < area[0]);
    assert!(!folder.path("out/layers.csv").exists());
}

#[test]
fn a_network_has_its_totals_and_its_layers() {
    let workload = "[workload]\ninfer = 'net.onnx'\ninput = 'shirt.npy'";
    let configs = "[config]\nbase = 'gemmini-int8'\ndram_latency = [100, 400]";
    let folder = Folder::with("grid.toml", format!("engine = 'model'\n{configs}\n{workload}"));
    // A name of the same length leaves the rest of the file as it is.
    let mut model = fs::read(repository().join("examples/fashion.onnx")).unwrap();
    while let Some(at) = model.windows(5).position(|it| it == b"conv2") {
        model[at..at + 5].copy_from_slice(b"=<b>&");
    }
    folder.write("net.onnx", model).link("shirt.npy", repository().join("examples/shirt.npy"));
    folder.warpmesh("sweep grid.toml --out out --jobs 1").succeeds();

    let mut table = csv::Reader::from_path(folder.path("out/layers.csv")).unwrap();
    let layers: Vec<BTreeMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    assert_eq!((layers.len(), &*layers[1]["layer"]), (12, "'=<b>&"));
    let sum = |layers: &[BTreeMap<_, String>], name: &str| -> f64 {
        layers.iter().map(|it: &BTreeMap<String, _>| it[name].parse::<f64>().unwrap()).sum()
    };
    let states = ["busy", "load", "store", "bank", "cores"];
    for (row, layers) in rows(&folder, "out").iter().zip(layers.chunks(6)) {
        let report = folder.json(&format!("out/{}/report.json", row["folder"]));
        let parts = states.map(|it| sum(layers, &format!("{it}_cycles")));
        assert_eq!([sum(layers, "cycles"), parts.iter().sum()], [row["kernel_cycles"].parse::<f64>().unwrap(); 2]);
        assert_eq!([&report["mesh_cycles"]["busy"], &report["mesh_cycles"]["load"]], [parts[0], parts[1]]);
    }

    let seen = browse(&folder);
    assert_eq!(seen["targets"]["layers"].as_array().unwrap().len(), 3);
    assert!(is_saved(&seen, &[&["conv1", "=<b>&", "fc"], &states[..]].concat()));
    assert!(seen["tips"][2][2].as_str().unwrap().contains("busy"), "{}", seen["tips"]);

    folder.write("grid.toml", "engine = 'model'\n[workload]\ngemm = '8x8x8'");
    folder.warpmesh("sweep grid.toml --out out").succeeds();
    assert!(!folder.text("out/layers.csv").contains("conv1"));
}

#[test]
fn only_what_changed_or_never_ended_is_run_again() {
    let text = "engine = 'model'\nmax_cycles = 2e4\n[workload]\nrun = 'k.c'\nload = ['gate=a.bin', 'gate=b.bin']\n";
    let folder = Folder::with("grid.toml", text);
    folder.write("k.c", GATED).write("a.bin", [1; 4]).write("b.bin", [0; 4]);
    folder.warpmesh("sweep grid.toml --out out").ends(1, &["cycle-limit"]);
    let first = reports(&folder);
    folder.warpmesh("sweep grid.toml --out out").ends(1, &["2 of 2 runs are finished already", "cycle-limit"]);
    assert_eq!(reports(&folder), first);

    folder.write("b.bin", [2; 4]);
    let without_compiler = Ran::of(folder.command("sweep grid.toml --out out").env("WARPMESH_CLANG", "absent"));
    without_compiler.ends(1, &["0 of 2 points succeeded", "WARPMESH_CLANG is set to absent"]);
    folder.warpmesh("sweep grid.toml --out out").ends(0, &["1 of 2 runs are finished already"]);
}

/// Sweeps `grid.toml` with these variables, and returns the numbers of the points that were run.
fn run_again(folder: &Folder, variables: &[(&str, &str)]) -> Vec<usize> {
    let before = reports(folder);
    let ran = Ran::of(folder.command("sweep grid.toml --out out").envs(variables.iter().copied()));
    assert!(ran.stderr.contains("points succeeded"), "{}", ran.stderr);
    let after = reports(folder);
    let files = column(folder, "folder").into_iter().map(|it| folder.path("out").join(it).join("report.json"));
    files.enumerate().filter(|(_, file)| before.get(file) != Some(&after[file])).map(|it| it.0).collect()
}

#[test]
fn a_result_is_tied_to_the_headers_and_whatever_else_was_read() {
    let text = "engine = 'model'\n[workload]\nrun = ['a.c', 'b.c']\nI = [['first', 'second']]\n";
    let folder = Folder::with("grid.toml", text);
    folder.write("a.c", "#include <outer.h>\nint main(void) { return VALUE; }");
    folder.write("second/outer.h", "#include <inner.h>").write("second/inner.h", "#define VALUE 1");
    let embeds = r#"__asm__(".data\nvalue: .incbin \"value.bin\"\n.text"); extern char value;"#;
    folder.write("b.c", format!("{embeds} int main(void) {{ return value; }}")).write("value.bin", [2]);
    let step = |points: &[usize], statuses: [u8; 2]| {
        assert_eq!(run_again(&folder, &[]), points);
        assert_eq!(column(&folder, "message"), statuses.map(|it| format!("the program ended with status {it}")));
    };
    step(&[0, 1], [1, 2]);
    folder.write("second/unused.h", "").write("second/inner.h", "#define VALUE 1");
    step(&[], [1, 2]);
    folder.write("second/inner.h", "#define VALUE 3");
    step(&[0], [3, 2]);
    folder.write("first/inner.h", "#define VALUE 4");
    step(&[0], [4, 2]);
    folder.write("value.bin", [5]);
    step(&[1], [4, 5]);

    folder.write("first/inner.h", "#error gone");
    folder.warpmesh("sweep grid.toml --out out").ends(1, &["1 of 2 runs are finished", "a.c does not compile"]);
    assert_eq!(column(&folder, "cycles")[0], "");
}

#[test]
fn a_result_is_tied_to_weights_in_another_file() {
    use prost::Message;
    use tract_onnx::pb::{ModelProto, StringStringEntryProto};

    let mut model = ModelProto::decode(&*fs::read(repository().join("examples/fashion.onnx")).unwrap()).unwrap();
    let tensor = &mut model.graph.as_mut().unwrap().initializer[0];
    let mut weights = std::mem::take(&mut tensor.raw_data);
    tensor.data_location = Some(1);
    tensor.external_data = vec![StringStringEntryProto { key: "location".into(), value: "weights".into() }];
    let grid = "engine = 'model'\n[config]\nbase = 'gemmini-int8'\n[workload]\ninfer = 'net.onnx'\ninput = 'in.npy'";
    let folder = Folder::with("grid.toml", grid);
    folder.write("net.onnx", model.encode_to_vec()).link("in.npy", repository().join("examples/shirt.npy"));
    folder.write("weights", &weights).warpmesh("sweep grid.toml --out out").succeeds();
    assert_eq!(run_again(&folder, &[]), [0; 0]);
    weights[0] ^= 1;
    folder.write("weights", &weights);
    assert_eq!(run_again(&folder, &[]), [0]);
}

#[test]
fn a_result_is_tied_to_its_own_tools_and_configuration_file() {
    let text = "engine = 'model'\n[config]\nbase = 'unit.toml'\n[workload]\nrun = 'k.c'\ncompiler = ['clang', 'gcc']\n";
    let folder = Folder::with("grid.toml", text);
    folder.write("k.c", "int main(void) {}").write("unit.toml", "");
    let lld = warpmesh_sw::toolchain::find_llvm(&warpmesh_sw::toolchain::LLD).unwrap();
    let wrap = |remark| folder.write_script("ld.lld", &format!("exec '{}' \"$@\" # {remark}", lld.display()));
    let run = || run_again(&folder, &[("WARPMESH_LLD", "./ld.lld"), ("WARPMESH_VERILATOR", "absent")]);
    wrap("old");
    assert_eq!(run(), [0, 1]);
    assert_eq!(run_again(&folder, &[("WARPMESH_LLD", "./ld.lld")]), [0; 0]);
    wrap("newer");
    assert_eq!(run(), [0]);
    folder.write("unit.toml", "dram_latency = 7");
    assert_eq!(run(), [0, 1]);
}

#[test]
fn an_elf_file_fails_the_points_whose_settings_it_was_not_built_for() {
    let folder = Folder::with("grid.toml", "engine = 'model'\n[config]\nwarps = [8, 4]\n[workload]\nrun = 'k.elf'\n");
    folder.write("k.c", "int main(void) {}").warpmesh("cc k.c -o k.elf --set warps=8").succeeds();
    folder.warpmesh("sweep grid.toml --out out").ends(1, &["1 of 2 points succeeded"]);
    assert_eq!(column(&folder, "status"), ["ok", "failed"]);
    assert!(column(&folder, "message")[1].contains("warps"), "{:?}", column(&folder, "message"));
}

/// A sweep whose first point is finished and whose second will never be, and that point's process.
fn stuck_sweep(folder: &Folder) -> (Child, u32) {
    let mut sweep = folder.interruptible("sweep grid.toml --out out --jobs 1").stderr(Stdio::null()).spawn().unwrap();
    let second = wait_for(&mut sweep, |sweep| {
        let mut all = procfs::process::all_processes().unwrap().flatten();
        let is_second = |words: Vec<String>| words.iter().any(|it| it == "--load=gate=b.bin");
        all.find(|it| it.stat().is_ok_and(|it| it.ppid as u32 == sweep) && it.cmdline().is_ok_and(is_second))
    });
    (sweep, second.pid as u32)
}

#[test]
fn a_killed_sweep_leaves_no_process_and_resumes() {
    let text = "engine = 'model'\nmax_cycles = 1e18\n[workload]\nrun = 'k.c'\nload = ['gate=a.bin', 'gate=b.bin']\n";
    for name in ["KILL", "INT"] {
        let folder = Folder::with("grid.toml", text);
        folder.write("k.c", GATED.replace("{}", "{ static volatile int n; n++; }"));
        folder.write("a.bin", [1; 4]).write("b.bin", [0; 4]);
        let (mut sweep, point) = stuck_sweep(&folder);
        folder.warpmesh("sweep grid.toml --out out").refuses(&["another sweep is running in out"]);
        signal(&mut sweep, name);
        while is_alive(point) {
            std::thread::yield_now();
        }

        let finished = reports(&folder);
        folder.write("b.bin", [1; 4]).warpmesh("sweep grid.toml --out out").ends(0, &["1 of 2 runs are finished"]);
        assert!(finished.len() == 1 && finished.iter().all(|(path, time)| reports(&folder)[path] == *time));
    }
}

#[test]
fn a_grid_as_windows_saves_it_gives_the_same_table_from_any_folder() {
    let clean =
        "engine = 'model'\n[[config]]\nbase = 'my unit.toml'\n[[workload]]\ngemm = '8x8x8'\ntranspose_a = true\n";
    let typed = "\u{FEFF}Engine = 'Model'\r\n[Config]\r\nbase\u{A0}= 'my unit.toml'\r\n[workload]\r\n\
                 GEMM = ['8×8×8']\r\ntranspose-a = 'True'\r\n";
    let folder = Folder::new();
    folder.write("étude/my unit.toml", "dim = 4\n").write("étude/clean.toml", clean).write("étude/typed.toml", typed);
    let cycles = |name: &str| {
        folder.warpmesh(&format!("sweep étude/{name}.toml --out {name}")).succeeds();
        let row = rows(&folder, name).remove(0);
        ["cycles", "pes", "transpose_a"].map(|key| row[key].clone())
    };
    assert_eq!(cycles("clean"), cycles("typed"));
    assert_eq!(cycles("clean")[1..], ["16", "true"]);
}

#[test]
fn a_slip_of_the_pen_is_refused_before_anything_runs() {
    let vast = format!("[workload]\ngemm = '1x1x1'\nseed = {0:?}\nmax_cycles = {0:?}", Vec::from_iter(0..1000));
    for (text, words) in [
        ("", &["no [[workload]]"][..]),
        ("[workload]\ngemm = ", &["line 2"]),
        ("[[workloads]]\ngemm = '1x1x1'", &["no table `workloads`"]),
        ("[workload]\nseed = 1", &["[[workload]] number 1", "`gemm`, `attention`, `infer` and `run`"]),
        ("[workload]\ngemm = []", &["`gemm`", "empty"]),
        ("[workload]\ngemm = '8x8'", &["`8x8` is not a size"]),
        ("[workload]\ngemm = '1x1x1'\nactivaton = 'relu'", &["--activaton", "--activation"]),
        ("[workload]\ngemm = '1x1x1'\nengine = 'fpga'", &["rtl, model"]),
        ("[workload]\ngemm = '1x1x1'\nhelp = true", &["--help"]),
        ("[workload]\ngemm = '1x1x1'\nvcd = 'a.vcd'", &["`vcd` names a file that every point would write"]),
        ("[workload]\ngemm = '1x1x1'\ndim = 4", &["`dim` belongs in a [[config]]"]),
        ("[workload]\ngemm = '1x1x1'\nchekc = false", &["`gemm` has no flag --chekc"]),
        ("[workload]\ngemm = ['A.npy', 'B.npy']", &[r#"gemm = [["A.npy", "B.npy"]]"#]),
        ("[workload]\nrun = 'grid.toml'\nload = 'x=absent.npy'", &["absent.npy", "No such file"]),
        ("[workload]\ninfer = 'absent.onnx'", &["absent.onnx", "No such file"]),
        ("[workload]\ninfer = 'grid.toml'\ncalibrate = 'x=absent.npy'", &["absent.npy", "No such file"]),
        ("[workload]\ninfer = 'grid.toml'\nemit = 'c'", &["`emit` names a file that every point would write"]),
        ("[workload]\nrun = 'absent.c'", &["absent.c", "No such file"]),
        ("[workload]\ngemm = '1x1x1'\n[config]\nelment = 'fp16'", &["did you mean `element`"]),
        ("[workload]\ngemm = '1x1x1'\n[config]\nbase = 'virgo-fp61'", &["did you mean `virgo-fp16`"]),
        ("[workload]\ngemm = '1x1x1'\n[synth]", &["--target"]),
        (&vast, &["1000000 points", "the limit is 10000"]),
    ] {
        let folder = Folder::with("grid.toml", text);
        folder.warpmesh("sweep grid.toml --out out").refuses(&[&["grid.toml"], words].concat());
        assert_eq!(folder.names(), ["grid.toml"]);
    }
}

fn synthesis_adds_area_or_says_what_ran_out(is_long: bool) {
    let configs = if is_long { "[config]\nbase = 'fpga-small'\ndim = 2" } else { "" };
    let synthesis = if is_long { "target = 'xc7'" } else { "target = 'ecp5'" };
    let text = format!("{configs}\n[workload]\ngemm = ['4x4x4', '8x8x8']\n[synth]\n{synthesis}");
    let folder = Folder::with("grid.toml", text);
    folder.write_script("nextpnr", "echo nextpnr 1.0");
    let ran = Ran::of(folder.command("sweep grid.toml --out out --engine model").env("WARPMESH_NEXTPNR", "./nextpnr"));
    assert_eq!((reports(&folder).len(), column(&folder, "macs")), (3, vec!["64".into(), "512".into()]));
    if is_long {
        ran.succeeds();
        assert_eq!(column(&folder, "area_source"), ["synthesis"; 2]);
        assert!(
            column(&folder, "luts")[0].parse::<u32>().unwrap() > 1000 && folder.text("out/index.html").contains("LUTs")
        );
    } else {
        ran.ends(1, &["synthesis: it needs at least 256 DSPs"]);
        assert_eq!(column(&folder, "area"), ["", ""]);
    }
}

fn slurm_gathers_the_same_table(is_long: bool) {
    let folder = grid();
    let absent = Ran::of(folder.command("sweep grid.toml --out out --slurm").env("WARPMESH_SBATCH", "absent"));
    absent.refuses(&["sbatch is not there"]);
    folder.warpmesh("sweep grid.toml --out out").ends(1, &[]);

    let out = "on slurm 100% 'sure'";
    let mut sweep = if is_long {
        let mut cluster = folder.tool("bash", "");
        cluster.arg(repository().join("tests/sweep/slurm.sh")).arg(env!("CARGO_BIN_EXE_warpmesh"));
        cluster
    } else {
        // This stands in for Slurm, which needs root. It has room for four elements.
        let script = "for n in 0 1 2 3; do SLURM_ARRAY_TASK_ID=$n SLURM_ARRAY_TASK_COUNT=4 sh job.sh; done; echo 7";
        folder.write_script("sbatch", script);
        let mut warpmesh = folder.command("");
        warpmesh.env("WARPMESH_SBATCH", "./sbatch");
        warpmesh
    };
    Ran::of(sweep.args(["sweep", "grid.toml", "--slurm", "--sbatch=--time=10", "--out", out]))
        .ends(1, &["submitted 6 runs to Slurm", "4 of 6 points succeeded"]);
    for name in ["results.csv", "index.html"] {
        assert_eq!(folder.text(&format!("{out}/{name}")), folder.text(&format!("out/{name}")));
    }
}

/// A sweep of one point, with `tests/sweep/mock_slurm.sh` for Slurm, and filters in its environment.
fn mocked_sweep(folder: &Folder, options: &str) -> Command {
    if !folder.path("grid.toml").exists() {
        folder.write("grid.toml", "[workload]\ngemm = '8x8x8'\nengine = 'model'\n");
        let mock = repository().join("tests/sweep/mock_slurm.sh");
        for name in ["sbatch", "squeue", "scancel"] {
            let script = format!("exec bash '{}' '{}' {name} \"$@\"", mock.display(), folder.path("").display());
            folder.write_script(name, &script);
        }
    }
    let mut sweep = folder.interruptible(&format!("sweep grid.toml --out out --slurm {options}"));
    sweep.envs([("WARPMESH_SBATCH", "./sbatch"), ("SQUEUE_PARTITION", "other"), ("SCANCEL_STATE", "RUNNING")]);
    sweep
}

#[test]
fn a_job_is_awaited_wherever_it_is_and_though_squeue_fails() {
    let cases = [
        ("", None),
        ("--sbatch=--clusters=far,near", None),
        ("--sbatch=-Mfar", Some(("SLURM_CLUSTERS", "near"))),
        ("", Some(("SBATCH_CLUSTERS", "far"))),
    ];
    std::thread::scope(|scope| {
        for (options, variable) in cases {
            scope.spawn(move || {
                let folder = Folder::with("script", "fail\nwait\nrun\n");
                Ran::of(mocked_sweep(&folder, options).envs(variable)).ends(0, &["1 of 1 points succeeded"]);
            });
        }
    });
}

#[test]
fn a_job_is_found_again_after_a_kill_and_cancelled_by_an_interrupt() {
    let folder = Folder::with("script", "");
    let until_asked = |options, ending| {
        let mut sweep = mocked_sweep(&folder, options).stderr(Stdio::null()).spawn().unwrap();
        folder.write("asked", "");
        wait_for(&mut sweep, |_| (folder.text("asked").lines().count() >= 2).then_some(()));
        signal(&mut sweep, ending);
    };
    until_asked("--sbatch=--clusters=far", "KILL");
    assert_eq!(folder.text("queue"), "far\n");
    folder.write("script", "fail\n");
    until_asked("", "INT");
    assert_eq!([folder.text("submitted"), folder.text("queue")], ["far\n", ""]);
}

warpmesh_testing::tiers!(long_synth: synthesis_adds_area_or_says_what_ran_out);
warpmesh_testing::tiers!(long_slurm: slurm_gathers_the_same_table);
