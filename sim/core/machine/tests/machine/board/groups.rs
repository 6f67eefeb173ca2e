//! The dispatcher, local memory, `wgbar`, and a device's life across launches.

use warpmesh_isa::map::launch::{csr, metadata};
use warpmesh_machine::FindingKind;

use super::*;
use crate::support::shaped;

fn reversed(items: u32, group: u32) -> Vec<u32> {
    (0..items).map(|id| id / group * group + group - 1 - id % group).collect()
}

#[test]
#[ignore = "needs ../shared/inputs"]
fn shared_ventus_has_the_same_abi() {
    let header = std::fs::read_to_string(warpmesh_testing::shared_input("ventus.h")).unwrap();
    let define = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["#define", name, value, ..] => Some(format!("{name} {value}")),
        _ => None,
    };
    let csrs = csr::CONSTANTS.iter().map(|(name, number)| format!("CSR_{name} {number:#x}"));
    let fields = metadata::CONSTANTS.iter().map(|(name, offset)| format!("KNL_{name} {offset}"));
    assert_eq!(header.lines().filter_map(define).collect::<Vec<_>>(), csrs.chain(fields).collect::<Vec<_>>());
}

#[test]
fn every_item_of_a_range_runs_once_with_its_own_ids() {
    for (config, flag) in [(clustered(1), 0), (clustered(3), 1), (shaped(3, 32, 4), 0), (shaped(1, 2, 32), 1)] {
        let mut bench = Bench::new(&config);
        let out = bench.filled(vec![0; 4 * 24 * 30]);
        let mut launch = bench.prepare("identify", [10, 5], [out, out], flag);
        (launch.work_dim, launch.global_size, launch.local_size) = (3, [10, 9, 8], [5, 3, 2]);
        launch.global_offset = [0, 0, 77];
        bench.start(launch);
        assert_eq!(bench.succeed(1)[0].has_printed, flag == 1);
        let item = |id: u32| [1, id % 30 / config.lanes, 30u32.div_ceil(config.lanes) << 8 | config.lanes, 77];
        assert_eq!(bench.read(out), (0..24 * 30).flat_map(item).collect::<Vec<_>>());
    }
}

#[test]
fn each_group_has_its_own_local_memory_and_barrier() {
    for (clusters, group, seed) in [(1, 256, None), (1, 21, None), (1, 1, None), (2, 64, None), (2, 40, Some(3))] {
        let mut bench = Bench::new(&clustered(clusters));
        seed.into_iter().for_each(|seed| bench.board.device(0).shuffle(seed));
        let items = 17 * group;
        let (input, out, sum) = (bench.filled(0..items), bench.empty(items), bench.filled([0]));
        bench.launch("reverse", [items, group], [out, input], 1);
        bench.launch("tally", [20 * 50, 50], [sum, sum], 0);
        bench.succeed(2);
        assert_eq!((bench.read(out), bench.read(sum)), (reversed(items, group), vec![20 * 25]));
    }
}

#[test]
fn groups_run_together_as_far_as_warps_local_memory_and_clusters_allow() {
    let cycles = |clusters, local_bytes| {
        let mut bench = Bench::new(&clustered(clusters));
        let (input, out) = (bench.filled(0..2048), bench.empty(2048));
        let mut launch = bench.prepare("reverse", [2048, 64], [out, input], 1);
        launch.local.end = launch.local.start + local_bytes;
        bench.start(launch);
        let end = bench.succeed(1)[0].end;
        assert_eq!(bench.read(out), reversed(2048, 64));
        end
    };
    let (roomy, cramped, wide) = (cycles(1, 256), cycles(1, 65536), cycles(4, 256));
    assert!(cramped > 2 * roomy && 2 * wide < roomy, "{cramped}, {roomy}, {wide}");
}

#[test]
fn time_and_memory_go_on_from_launch_to_launch_however_the_run_is_sliced() {
    let story = |clusters, slice, is_checked| {
        let mut bench = if is_checked { Bench::checked } else { Bench::new }(&clustered(clusters));
        let (first, second, third) = (bench.filled(0..8192), bench.empty(8192), bench.empty(8192));
        bench.launch("reverse", [8192, 128], [second, first], 1);
        let mut all = bench.run_in_slices(slice);
        let between = bench.board.now();
        bench.launch("reverse", [8192, 128], [third, second], 1);
        all.extend(bench.run_in_slices(slice));
        assert_eq!(bench.read(third), bench.read(first));
        assert!(all[0].start == 0 && all[0].end <= between && between == all[1].start && all[1].start < all[1].end);

        let outcome = bench.outcome();
        assert_eq!(outcome.thread_instructions, all.iter().map(|it| it.thread_instructions).sum());
        for warps in outcome.clusters.iter().map(|it| &it.warp_cycles) {
            assert_eq!(warps.issued() + warps.stalls().map(|it| it.1).sum::<u64>(), 32 * outcome.cycles);
        }
        (all, outcome)
    };
    for clusters in [1, 2] {
        assert_eq!(story(clusters, 1 << 40, false), story(clusters, 1, true));
    }
}

#[test]
fn a_fault_ends_only_its_own_launch() {
    for clusters in [1, 2] {
        let mut bench = Bench::new(&clustered(clusters));
        let (input, out, spoilt) = (bench.filled(0..4096), bench.empty(4096), bench.empty(4096));
        let mut launch = bench.prepare("reverse", [4096, 64], [spoilt, input], 1);
        launch.local.end -= 4;
        let (faulty, _) = (bench.start(launch), bench.launch("reverse", [4096, 32], [out, input], 1));
        let [first, second] = &bench.run()[..] else { panic!() };
        let finding = first.finding.as_ref().unwrap();
        assert!(first.id == faulty && second.finding.is_none() && finding.is_out_of_bounds() && names(finding, "fill"));
        assert!(finding.message.contains("outside the work-group's local memory, which is 252 bytes"), "{finding}");
        assert!(finding.message.contains("(local id 63 in group "), "{finding}");
        assert_eq!(bench.read(out), reversed(4096, 32));

        bench.launch("reverse", [4096, 256], [spoilt, input], 1);
        bench.succeed(1);
        assert_eq!(bench.read(spoilt), reversed(4096, 256));
    }
}

#[test]
fn a_kernel_that_never_ends_meets_its_limit_or_is_cancelled() {
    let mut bench = Bench::new(&Config::default());
    bench.max_cycles = 1_000_000;
    let flag = bench.filled([0]);
    for round in 1..=2 {
        bench.launch("spin", [512, 256], [flag, flag], 0);
        let Completion { finding: Some(finding), end, .. } = bench.run().remove(0) else { panic!() };
        assert!(finding.kind == FindingKind::CycleLimit && names(&finding, "spin") && end == round * 1_000_000);
    }
    let endless = bench.launch("spin", [512, 256], [flag, flag], 0);
    assert!(matches!(bench.with_options(|board, options| board.run(2_000_100, options)), Ok(Pause::Time)));
    bench.board.cancel(endless);
    bench.launch("copy", [1, 1], [flag, flag], 0);
    bench.succeed(1);
    assert_eq!(bench.outcome().findings.len(), 2);
}

#[test]
fn a_launch_that_cannot_run_is_refused() {
    let mut bench = Bench::new(&Config::default());
    for (range, local_bytes, words) in [
        ([257, 257], 0, "from 1 to 256 work-items"),
        ([8, 0], 0, "from 1 to 256 work-items"),
        ([100, 64], 0, "not made of whole groups"),
        ([64, 64], 65540, "needs 65540 bytes of local memory"),
    ] {
        let mut launch = bench.prepare("copy", range, [Buffer::default(); 2], 0);
        launch.local.end = launch.local.start + local_bytes;
        let error = bench.board.launch(0, launch).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(bench.board.device(0).write(LOCAL_WINDOW - 2, &[0; 4]).is_err());
}
