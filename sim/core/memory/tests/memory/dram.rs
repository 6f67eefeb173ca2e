//! The DRAM devices. With `--nocapture`, the first test prints the table of the manual.

use super::*;

/// Each with the bytes of one row of all the banks of a channel.
const DEVICES: [(&str, u32); 4] =
    [("ddr3-1600", 64 << 10), ("ddr4-3200", 128 << 10), ("lpddr4-2400", 64 << 10), ("hbm2", 32 << 10)];

/// The percentage of the peak that `count` bursts reach, `stride` bytes apart or else side by side.
fn share_of_peak(settings: &str, queue: usize, count: u32, stride: Option<u32>) -> f64 {
    let config = config(settings);
    let (bus, memory) = (config.memory.dram.bus().unwrap(), config.memory);
    let (bytes, request) = (bus.burst_bytes(), if queue == WRITES { write } else { read });
    let run = Run::new(
        settings,
        &Vec::from_iter((0..count).map(|it| (queue, request(0, it * stride.unwrap_or(bytes), bytes)))),
    );
    assert_eq!(run.dram_bytes(), u64::from(count * bytes));
    let peak = f64::from(bus.megabytes_per_second() * memory.dram_channels) / f64::from(memory.clock_mhz);
    100.0 * run.dram_bytes() as f64 / run.end as f64 / peak
}

#[test]
fn a_stream_reaches_nine_tenths_of_the_peak_and_a_stride_within_one_bank_does_not() {
    for (dram, row_bytes) in DEVICES {
        let [reads, writes] = [READS, WRITES].map(|queue| share_of_peak(&format!("dram={dram}"), queue, 1 << 15, None));
        let wide = share_of_peak(&format!("dram={dram} dram_channels=4"), READS, 1 << 16, None);
        let strided = share_of_peak(&format!("dram={dram}"), READS, 1 << 11, Some(row_bytes));
        println!("| `{dram}` | {reads:.1} % | {writes:.1} % | {wide:.1} % | {} KiB: {strided:.1} % |", row_bytes >> 10);
        assert!([reads, writes, wide].iter().all(|it| (90.0..100.0).contains(it)) && strided < 20.0, "{dram}");
    }
}

#[test]
fn the_devices_time_is_in_nanoseconds_and_an_open_row_answers_sooner() {
    // DDR3-1600 takes 13.75 ns to open a row, as long again until its first data, and 5 ns for a burst.
    for (clock_mhz, cycles_per_ns) in [(1000, 1.0), (4000, 4.0)] {
        let requests = [(READS, read(0, 0, 64)), (READS, read(1000, 64, 64))];
        let run = Run::new(&format!("dram=ddr3-1600 clock_mhz={clock_mhz} dram_bytes_per_cycle=64"), &requests);
        let [closed, open] = [0, 1].map(|it| (run.lasts(READS)[it] - requests[it].1.cycle - 50) as f64 / cycles_per_ns);
        assert!((32.5..37.0).contains(&closed) && (18.75..23.0).contains(&open), "{closed} and {open} ns");
    }
}

#[test]
fn refresh_keeps_its_rhythm_over_any_pause() {
    // DDR3 is refreshed every 7.8 µs, for 260 ns.
    let latency = |cycle| Run::new("dram=ddr3-1600", &[(READS, read(cycle, 0, 64))]).end_of(READS) - cycle;
    for intervals in [1, 2, 1000] {
        assert!(latency(7800 * intervals) > 250 && latency(7800 * intervals + 400) < 100, "after {intervals}");
    }
}

#[test]
fn half_a_burst_costs_a_whole_one_unless_the_other_half_follows() {
    let moved = |stride: u32| {
        Run::new("dram=ddr4-3200", &Vec::from_iter((0..100).map(|it| (CORES[0], read(0, it * stride, BEAT)))))
            .dram_bytes()
    };
    assert_eq!([moved(32), moved(64), moved(0)], [3200, 6400, 6400]);
    let slowly = Vec::from_iter((0..100).map(|it| (WRITES, write(500 * u64::from(it), it * BEAT, BEAT))));
    assert_eq!(Run::new("dram=ddr4-3200", &slowly).dram_bytes(), 3200);
}

#[test]
fn a_bad_setting_never_reaches_dramsim3() {
    let mut config = config("dram=hbm2");
    config.memory.dram_channels = 0;
    assert!(MemorySystem::new(&config, 1, QUEUES).err().unwrap().to_string().contains("dram_channels = 0 is refused"));
}
