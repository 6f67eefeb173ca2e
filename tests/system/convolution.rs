//! Whole layers of convolution and normalisation, from the C library down to the RTL.

use crate::support::{Folder, Ran, Warpmesh, repository};

/// Runs one of the project's programs, and returns what it prints.
fn run_on(preset: &str, program: &str, options: &str) -> String {
    let folder = Folder::new();
    let mut command = folder.command(&format!("run --config {preset} {options}"));
    Ran::of(command.arg(repository().join("tests").join(program))).succeeds().stdout.clone()
}

/// The same on `gemmini-int8`'s hart.
fn run(program: &str, options: &str) -> String {
    run_on("gemmini-int8", program, &format!("--target rv64 {options}"))
}

/// The RTL is simulated in every cycle, also while the hart works out a reference. So the model is held against plain
/// loops, and the RTL, on the same layers, against the model.
fn random_layers_are_right(is_long: bool) {
    let layers = if is_long { 2000 } else { 16 };
    for options in ["--engine model --check", "--lockstep -DUNIT_ONLY"] {
        assert_eq!(run("programs/library_conv.c", &format!("{options} -DLAYERS={layers}")), "every layer agrees\n");
    }
}

warpmesh_testing::tiers!(long_regress: random_layers_are_right);

#[test]
fn normalisation_keeps_pace_with_its_passes_and_is_estimated() {
    // The load is bound by the bus, which carries half a row in a cycle.
    let passes = f64::from(128 * 768 / 16 * (2 + 3));
    let [measured, estimated] = ["rtl", "model"].map(|it| run("networks/normalization.c", &format!("--engine {it}")));
    println!("{measured}\n{estimated}");
    assert_eq!([&measured, &estimated].map(|it| it.lines().count()), [4; 2]);
    for (line, estimate) in measured.lines().zip(estimated.lines()) {
        let [cycles, estimate] = [line, estimate].map(|it| it.split_once(' ').expect(it).0.parse::<f64>().expect(it));
        assert!(!line.ends_with("by loops") || cycles <= 1.25 * passes, "{line}");
        assert!((estimate / cycles - 1.0).abs() <= 0.03, "{line}, but {estimate} estimated");
    }
}

/// The name, cycles and utilisation in percent of each line.
fn resnet_50(options: &str) -> Vec<(String, f64, f64)> {
    let table = run("networks/resnet50.c", options);
    println!("{options}\n{table}");
    let figures = |line: &str| {
        let (name, figures) = line.split_once(": ")?;
        let (cycles, percent) = figures.trim_end_matches(" %").split_once(" cycles, ")?;
        Some((name.into(), cycles.parse().ok()?, percent.parse().ok()?))
    };
    table.lines().map(|line| figures(line).expect(line)).collect()
}

#[test]
#[ignore = "long"]
fn long_utilisation_of_resnet_50_on_gemminis_tiles() {
    let [measured, estimated] = ["rtl", "model"].map(|engine| resnet_50(&format!("-DGEMMINI_TILES --engine {engine}")));
    assert_eq!(measured.iter().filter(|it| it.0.contains("3x3")).count(), 7);
    for ((name, cycles, percent), (_, estimate, _)) in measured.iter().zip(estimated) {
        assert!(!name.contains("3x3") || *percent >= 93.0, "{name}: {percent} %");
        assert!(name != "all" || *cycles <= 75e6, "{cycles} cycles");
        let is_judged = name == "all" || name.contains("3x3") || name.contains("/2");
        assert!(
            !is_judged || (estimate / cycles - 1.0).abs() <= 0.03,
            "{name}: {cycles} cycles, but {estimate} estimated"
        );
    }
}

/// The long form measures the manual's table. The short one estimates the shortest layers, which are near their bounds
/// only if their plans fold.
fn wm_conv_is_near_its_bounds(is_long: bool) {
    let (options, layers) = if is_long { ("--engine rtl", 49) } else { ("--engine model -DFIRST=11 -DCOUNT=3", 3) };
    for preset in ["gemmini-int8", "virgo-fp16", "virgo-fp32"].into_iter().take(if is_long { 3 } else { 2 }) {
        let table = run_on(preset, "networks/convolutions.c", options);
        println!("{preset}\n{table}");
        assert_eq!(table.lines().count(), layers);
        for line in table.lines() {
            let (name, figures) = line.split_once(": ").expect(line);
            let figures = Vec::from_iter(figures.split(' ').map(|it| it.parse::<f64>().expect(line)));
            let [cycles, bound, multiply_adds] = figures[..] else { panic!("{line}") };
            let most = match name.split([' ', ',']).next() {
                Some("7x7/2") => 1.5 * bound,
                Some("depthwise") if preset == "gemmini-int8" => multiply_adds / 12.0 + 1000.0,
                Some("1x1/1" | "1x1/2" | "3x3/1" | "3x3/2") if !name.contains(" 3 to") => 1.1 * bound + 1000.0,
                _ => continue,
            };
            assert!(cycles <= most, "{preset}: {line}");
        }
    }
}

warpmesh_testing::tiers!(long_utilisation: wm_conv_is_near_its_bounds);
