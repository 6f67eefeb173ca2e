//! Latency, bandwidth and fairness.

use fastrand::Rng;

use super::*;

#[test]
fn a_request_takes_the_latency_and_then_its_bytes() {
    let run = Run::new("dram_latency=70 dram_bytes_per_cycle=8", &[(READS, read(5, 0, 128))]);
    assert_eq!((run.answers[READS][0], run.end), (Answer { first: 75 + 3, last: 75 + 15 }, 91));
}

#[test]
fn an_idle_memory_saves_nothing_up() {
    let run = Run::new("dram_bytes_per_cycle=1", &[(READS, read(0, 0, BEAT)), (READS, read(9000, 0, BEAT))]);
    assert_eq!(run.lasts(READS), [131, 9131]);
}

#[test]
fn the_cores_and_the_unit_get_half_each_and_so_do_clusters() {
    let flood = |queue, beats: u32| (0..beats).map(move |beat| (queue, read(0, beat * BEAT, BEAT)));
    let requests = [flood(READS, 2000), flood(CORES[0], 1000), flood(CORES[1], 1000)];
    let run = Run::new("dram_bytes_per_cycle=8", &Vec::from_iter(requests.into_iter().flatten()));
    assert!([READS, CORES[0], CORES[1]].iter().all(|&it| (16_000..16_100).contains(&run.end_of(it))), "{}", run.end);

    let run = Run::new("clusters=2", &[(READS, read(0, 0, 3200)), (QUEUES + READS, read(0, 0, 6400))]);
    assert_eq!([run.end_of(READS), run.end_of(QUEUES + READS)], [100 + 198, 100 + 299]);
}

#[test]
fn a_miss_does_not_queue_behind_a_long_burst() {
    let run = Run::new("", &[(READS, read(0, 0, 1 << 16)), (CORES[0], read(500, 0, BEAT))]);
    assert_eq!([run.end_of(CORES[0]), run.end_of(READS)], [600, 100 + 2048]);
}

#[test]
fn a_core_has_only_so_many_requests_outstanding() {
    let requests = Vec::from_iter((0..5).map(|line| (CORES[0], read(0, line * BEAT, BEAT))));
    assert_eq!(Run::new("l1_mshrs=2", &requests).lasts(CORES[0]), [100, 101, 200, 201, 300]);
}

#[test]
fn a_beat_counts_only_once_it_has_moved() {
    for dram in ["simple", "ddr4-3200"] {
        let config = config(&format!("dram={dram} dram_latency=1 dram_bytes_per_cycle=1"));
        let (mut system, mut queue) = (MemorySystem::new(&config, 1, 1).unwrap(), RequestQueue::new(BEAT, None));
        queue.push(read(0, 0, 256));
        for now in 0..300 {
            system.serve(now, &mut [&mut queue]);
            assert!((now.min(256).saturating_sub(64)..=now).contains(&system.counts(0).dram_read), "{dram} in {now}");
        }
    }
    assert_eq!(Run::new("dram_latency=1 dram_bytes_per_cycle=1", &[(READS, read(0, 0, 256))]).dram_bytes(), 256);
}

fn random_case(rng: &mut Rng) -> (Config, Vec<(usize, Request)>) {
    let dram = ["simple", "simple", "simple", "ddr3-1600", "ddr4-3200", "lpddr4-2400", "hbm2"][rng.usize(..7)];
    let mut settings = format!("dram={dram} dram_channels={} l1_mshrs={}", 1 << rng.u32(..3), rng.u32(1..40));
    settings += &format!(" clusters={} dram_latency={}", rng.u32(1..4), rng.u32(1..200));
    settings += &format!(" clock_mhz={} l2_latency={}", rng.u32(200..3000), rng.u32(1..60));
    settings += &format!(" l2_kib={} l2_ways={}", [0, 0, 1, 3, 64][rng.usize(..5)], rng.u32(1..9));
    if dram == "simple" || rng.bool() {
        settings += &format!(" dram_bytes_per_cycle={}", rng.u32(1..100));
    }
    let (config, mut cycle) = (config(&settings), 0);
    let request = |_| {
        cycle += if rng.u32(..60) == 0 { rng.u64(..20_000) } else { rng.u64(..4) };
        let queue = rng.usize(..QUEUES * config.clusters as usize);
        let (is_write, beats) = match queue % QUEUES {
            READS => (false, rng.u32(1..20)),
            WRITES => (true, rng.u32(1..20)),
            _ => (rng.bool(), 1),
        };
        (queue, Request { is_write, ..read(cycle, rng.u32(..400) * BEAT, beats * BEAT) })
    };
    let requests = (0..200).map(request).collect();
    (config, requests)
}

#[test]
fn no_run_beats_its_bandwidth_or_latency_or_depends_on_how_often_it_is_served() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (config, requests) = random_case(rng);
        let run = Run::in_steps(&config, &requests, |lookahead| lookahead);
        assert_eq!(run, Run::in_steps(&config, &requests, |lookahead| rng.u64(1..=lookahead)), "seed {seed}");
        for (queue, answers) in run.answers.iter().enumerate() {
            let mut pairs = requests.iter().filter(|it| it.0 == queue).zip(answers);
            assert!(
                pairs.all(|((_, request), it)| request.cycle + lookahead(&config) <= it.first && it.first <= it.last)
            );
            assert!(answers.is_sorted_by_key(|it| it.last), "seed {seed}");
        }
        if config.memory.l2_kib == 0 && config.memory.dram.bus().is_none() {
            assert_eq!(run.dram_bytes(), requests.iter().map(|it| u64::from(it.1.bytes)).sum(), "seed {seed}");
        }

        let at_once = Vec::from_iter(requests.iter().map(|&(queue, it)| (queue, Request { cycle: 0, ..it })));
        let run = Run::in_steps(&config, &at_once, |lookahead| lookahead);
        assert!(run.dram_bytes() <= run.end * u64::from(config.dram_bytes_per_cycle), "seed {seed}");
    }
}
