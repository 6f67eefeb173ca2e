//! Whole commands by the wall clock, against those of the last release, which is built from this repository's history.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::support::{Row, Target, least_by_turns};

const RELEASE: &str = "eb335fa";

/// One of the two commands, with a cache of its own.
struct Side {
    binary: PathBuf,
    folder: TempDir,
}

impl Side {
    /// The seconds that a command takes.
    fn time(&self, arguments: &str) -> Result<f64> {
        let mut command = Command::new(&self.binary);
        command.args(arguments.split(' ')).current_dir(&self.folder).env("XDG_CACHE_HOME", self.folder.path());
        let start = Instant::now();
        let output = command.output()?;
        ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
        Ok(start.elapsed().as_secs_f64())
    }

    /// The same, for one that has run before.
    fn time_again(&self, arguments: &str) -> Result<f64> {
        self.time(arguments).and_then(|_| self.time(arguments))
    }

    /// The seconds that its report gives for each cycle.
    fn time_per_cycle(&self, arguments: &str) -> Result<f64> {
        self.time(&format!("{arguments} --report report.json"))?;
        let report: serde_json::Value =
            serde_json::from_slice(&std::fs::read(self.folder.path().join("report.json"))?)?;
        let [seconds, cycles] = ["host_seconds", "cycles"].map(|it| report[it].as_f64().unwrap_or(f64::NAN));
        Ok(seconds / cycles)
    }

    fn bytes(&self, name: &str) -> Result<f64> {
        Ok(self.folder.path().join(name).metadata()?.len() as f64)
    }
}

fn build_release() -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(RELEASE);
    let script = r#"[ -d "$1" ] || { mkdir -p "$1.part" && git -C "$0" archive "$2" | tar -xC "$1.part" && mv "$1.part" "$1"; }
        cd "$1" && cargo build --quiet --release --locked --package warpmesh --target-dir target"#;
    let mut command = Command::new("bash");
    command.args(["-eo", "pipefail", "-c", script]).arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.."));
    ensure!(command.arg(&folder).arg(RELEASE).stdin(Stdio::null()).status()?.success(), "cannot build {RELEASE}");
    Ok(folder.join("target/release/warpmesh"))
}

fn print(what: &str, [old, new]: [f64; 2], least: Option<f64>, show: impl Fn(f64) -> String) {
    let (what, from) = (format!("{what}, against {RELEASE}"), format!("{} and {}", show(new), show(old)));
    Row { what, figure: old / new, target: least.map_or(Target::None, Target::AtLeast), from }.print();
}

pub fn measure() -> Result<()> {
    let binaries = [build_release()?, env!("CARGO_BIN_EXE_warpmesh").into()];
    let side = |index: usize| anyhow::Ok(Side { binary: binaries[index].clone(), folder: TempDir::new()? });
    let (old, new, seconds) = (&side(0)?, &side(1)?, |it: f64| format!("{it:.3} s"));

    for preset in ["gemmini-int8", "virgo-fp32", "virgo-fp16"] {
        let (first, large) =
            (&format!("gemm 64x64x64 --config {preset}"), &format!("gemm 384x384x384 --config {preset}"));
        print(
            &format!("Speed of the first run on `{preset}`"),
            [old.time(first)?, new.time(first)?],
            Some(1.5),
            seconds,
        );
        let times = least_by_turns(3, [&|| old.time_per_cycle(large), &|| new.time_per_cycle(large)])?;
        print(&format!("Speed of a 384³ GEMM on `{preset}`"), times, Some(2.0), |it| {
            format!("{:.0} cycles/s", it.recip())
        });
        for side in [old, new] {
            std::fs::remove_dir_all(side.folder.path().join("warpmesh"))?;
        }
    }

    let small = "gemm 32x32x32 --engine model";
    let times = least_by_turns(5, [&|| old.time_again(small), &|| new.time_again(small)])?;
    print("Speed of a small GEMM on `model`", times, Some(5.0), seconds);
    let other = "gemm 33x47x21 --engine model";
    print("The same for a shape that has not run before", [old.time(other)?, new.time(other)?], None, seconds);

    let times = [old.time_again("gemm 64x64x64 --vcd run.vcd")?, new.time_again("gemm 64x64x64 --fst run.fst")?];
    print("Speed of a 64³ GEMM with `--fst`, and there `--vcd`", times, Some(3.0), seconds);
    let sizes = [old.bytes("run.vcd")?, new.bytes("run.fst")?];
    print("Smallness of that waveform", sizes, Some(25.0), |it| format!("{:.1} MB", it / 1e6));

    let (plain, windowed) = ("gemm 256x256x256", "gemm 256x256x256 --fst run.fst --vcd-window 1000:1100");
    let [plain, windowed] = least_by_turns(3, [&|| new.time_per_cycle(plain), &|| new.time_per_cycle(windowed)])?;
    let from = format!("{:.0} and {:.0} cycles/s", windowed.recip(), plain.recip());
    let what = "Speed outside a waveform's window, against no waveform".into();
    Row { what, figure: plain / windowed, target: Target::None, from }.print();
    Ok(())
}
