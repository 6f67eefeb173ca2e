//! The slave and the monitor, against a scripted master.

use std::collections::VecDeque;

use warpmesh_engine::{DmaPort, MainMemory, Unmapped};
use warpmesh_isa::Config;
use warpmesh_isa::map::{RAM_BASE, SHARED_BASE};

use super::*;

const BEAT: usize = 32;
const ALL_BYTES: u128 = u32::MAX as u128;

fn burst(address: u32, beats: u32) -> Burst {
    Burst { id: 0, address, beats, size: BEAT.ilog2() as u8, kind: INCR }
}

/// A master that sends what is queued as fast as it can, and logs what comes back.
#[derive(Default)]
struct Bench {
    memory: MainMemory,
    ar: VecDeque<Burst>,
    aw: VecDeque<Burst>,
    w: VecDeque<([u8; BEAT], u128, bool)>,
    /// The cycle, data, response and last flag of each beat.
    r: Vec<(u64, Vec<u8>, Response, bool)>,
    b: Vec<(u64, Response)>,
    errors: Vec<BusError>,
    /// For each cycle, the addresses and beats of writes still to be taken, and the first byte of main memory.
    writing: Vec<(usize, usize, u8)>,
}

impl Bench {
    fn write(&mut self, address: u32, beats: &[([u8; BEAT], u128)]) {
        self.aw.push_back(burst(address, beats.len() as u32));
        self.w.extend((1..).zip(beats).map(|(count, &(data, strobe))| (data, strobe, count == beats.len())));
    }

    /// Runs until all is answered. With a seed, both sides stall.
    fn run(&mut self, latency: u32, bytes_per_cycle: u32, seed: Option<u64>) {
        let mut config = Config::preset("virgo-fp32").unwrap();
        (config.axi_bytes, config.dram_latency, config.dram_bytes_per_cycle) = (BEAT as u32, latency, bytes_per_cycle);
        let (mut slave, mut monitor) = (Slave::new(&config, seed), Monitor::new(BEAT as u32));
        self.memory.dma = DmaPort::alone(&config).unwrap();
        self.errors.iter().for_each(|&error| slave.fail(error));
        let mut rng = seed.map(fastrand::Rng::with_seed);
        let answers = (self.ar.iter().map(|burst| burst.beats as usize).sum(), self.aw.len());
        let (mut waiting_r, mut waiting_b) = (None, None);
        for cycle in 0..1_000_000 {
            if (self.r.len(), self.b.len()) == answers {
                return assert_eq!(monitor.first_error(), None);
            }
            let [r_ready, b_ready] = [(); 2].map(|()| rng.as_mut().is_none_or(fastrand::Rng::bool));
            let Offer { ready, r, b, .. } = slave.offer(&mut self.memory);
            let r = r.map(|beat| (beat.data.to_vec(), beat.response, beat.last));
            assert!(waiting_r.is_none() || waiting_r == r, "R changed before it was taken");
            assert!(waiting_b.is_none() || waiting_b == b, "B changed before it was taken");
            (waiting_r, waiting_b) = (r.clone().filter(|_| !r_ready), b.filter(|_| !b_ready));
            self.r.extend(r.filter(|_| r_ready).map(|(data, response, last)| (cycle, data, response, last)));
            self.b.extend(b.filter(|_| b_ready).map(|(_, response)| (cycle, response)));

            let w = self.w.front().map(|(data, strobe, last)| WriteBeat { data, strobe: *strobe, last: *last });
            let master = Master { ar: self.ar.front().copied(), aw: self.aw.front().copied(), w, r_ready, b_ready };
            monitor.clock(&master, ready);
            slave.clock(&master, &mut self.memory);
            self.ar.pop_front_if(|_| ready.ar);
            self.aw.pop_front_if(|_| ready.aw);
            self.w.pop_front_if(|_| ready.w);
            self.writing.push((self.aw.len(), self.w.len(), self.memory.load::<1>(RAM_BASE).unwrap()[0]));
        }
        panic!("the slave hangs");
    }
}

#[test]
fn answers_come_after_the_latency_and_then_one_a_cycle() {
    for latency in [1, 2, 100, 1000] {
        let mut bench = Bench::default();
        for _ in 0..3000 {
            bench.ar.push_back(burst(RAM_BASE, 1));
            bench.write(RAM_BASE, &[([1; BEAT], ALL_BYTES)]);
        }
        bench.run(latency, 2 * BEAT as u32, None);
        let expected = || u64::from(latency)..u64::from(latency) + 3000;
        assert!(bench.r.iter().map(|beat| beat.0).eq(expected()), "reads at latency {latency}");
        assert!(bench.b.iter().map(|reply| reply.0).eq(expected()), "writes at latency {latency}");
    }
}

#[test]
fn reads_and_writes_share_any_bandwidth_evenly() {
    const BEATS: u64 = 640;
    for bytes_per_cycle in [1, 7, 31, 32, 33, 48, 63, 64, 1000, u32::MAX] {
        let mut bench = Bench::default();
        for _ in 0..BEATS / 4 {
            bench.ar.push_back(burst(RAM_BASE, 4));
            bench.write(RAM_BASE, &[([0; BEAT], 1); 4]);
        }
        bench.run(1, bytes_per_cycle, None);
        let ideal = (2 * BEATS * BEAT as u64 / u64::from(bytes_per_cycle)).max(BEATS);
        let two_beats = 2 * (BEAT as u64).div_ceil(bytes_per_cycle.into());
        for end in [bench.r.last().unwrap().0, bench.b.last().unwrap().0] {
            assert!(end.abs_diff(ideal) <= two_beats, "{bytes_per_cycle} bytes a cycle took {end}, not {ideal}");
        }
    }
}

#[test]
fn strobed_bytes_land_and_read_back_under_stalls() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut bench, mut expected) = (Bench::default(), [0; 4096]);
        for _ in 0..100 {
            let first = rng.usize(..120);
            let beat = |_| (std::array::from_fn(|_| rng.u8(..)), u128::from(rng.u32(..)));
            let beats: Vec<([u8; BEAT], u128)> = (0..=first % 8).map(beat).collect();
            for (index, (data, strobe)) in (first..).zip(&beats) {
                (0..BEAT).filter(|i| strobe >> i & 1 == 1).for_each(|i| expected[index * BEAT + i] = data[i]);
            }
            bench.write(RAM_BASE + (first * BEAT) as u32, &beats);
        }
        bench.run(rng.u32(1..50), rng.u32(8..80), Some(seed));
        bench.b.clear();
        bench.ar.extend((0..8).map(|index| burst(RAM_BASE + 512 * index, 16)));
        bench.run(rng.u32(1..50), rng.u32(8..80), Some(seed));
        assert!(bench.r.iter().flat_map(|beat| &beat.1).eq(&expected), "seed {seed}");
        assert!((1..).zip(&bench.r).all(|(count, beat)| beat.3 == (count % 16 == 0)));
    }
}

#[test]
fn stalls_follow_their_seed() {
    let cycles = |seed| {
        let mut bench = Bench { ar: [burst(RAM_BASE, 1); 200].into(), ..Bench::default() };
        bench.run(1, 32, Some(seed));
        bench.r.iter().map(|beat| beat.0).collect::<Vec<_>>()
    };
    assert_eq!(cycles(1), cycles(1));
    assert_ne!(cycles(1), cycles(2));
}

#[test]
fn seeds_take_each_liberty_with_a_write_and_no_more() {
    let (mut data_first, mut address_first, mut early, mut late) = (0, 0, 0, 0);
    for seed in 0..100 {
        let mut bench = Bench::default();
        bench.write(RAM_BASE, &[([1; BEAT], ALL_BYTES); 3]);
        bench.run(50, 32, Some(seed));
        data_first += u32::from(bench.writing.contains(&(1, 0, 0)));
        address_first += u32::from(bench.writing.contains(&(0, 3, 0)));
        let visible = bench.writing.iter().position(|it| it.2 == 1).unwrap() as u64;
        let notice = bench.b[0].0.checked_sub(visible).expect("a write is visible once it is answered");
        *if notice < 20 { &mut late } else { &mut early } += 1;
    }
    assert!([data_first, address_first, early, late].iter().all(|&seeds| seeds >= 5));
}

#[test]
fn an_injected_error_hits_one_response_and_no_data() {
    let error = |direction, is_decode_error, after| BusError { direction, is_decode_error, after };
    let errors = vec![error(Direction::Read, false, 2), error(Direction::Write, true, 0)];
    let mut bench = Bench { errors, ..Bench::default() };
    bench.write(RAM_BASE, &[([1; BEAT], ALL_BYTES); 2]);
    bench.write(RAM_BASE + 64, &[([2; BEAT], ALL_BYTES); 2]);
    bench.ar.push_back(burst(RAM_BASE, 4));
    bench.run(10, 32, None);
    use Response::*;
    assert!(bench.b.iter().map(|reply| reply.1).eq([DecodeError, Okay]));
    assert!(bench.r.iter().map(|beat| (beat.1[0], beat.2)).eq([(1, Okay), (1, Okay), (2, SlaveError), (2, Okay)]));
}

#[test]
fn accesses_outside_main_memory_are_refused_and_noted() {
    let mut bench = Bench::default();
    bench.write(SHARED_BASE, &[([1; BEAT], 0xF0), ([1; BEAT], 0)]);
    bench.write(RAM_BASE, &[([1; BEAT], ALL_BYTES)]);
    bench.ar.extend([burst(RAM_BASE, 1), burst(0, 1)]);
    bench.run(10, 32, None);
    assert!(bench.b.iter().map(|reply| reply.1).eq([Response::DecodeError, Response::Okay]));
    assert!(bench.r.iter().map(|beat| (beat.1[0], beat.2)).eq([(1, Response::Okay), (0, Response::DecodeError)]));
    assert_eq!(bench.memory.first_refusal(), Some(Unmapped { address: SHARED_BASE + 4, bytes: 4 }));
}

#[test]
fn the_monitor_names_each_broken_rule() {
    let ar = |burst| Master { ar: Some(burst), ..Master::default() };
    let aw = |burst| Master { aw: Some(burst), ..Master::default() };
    let w = |data, last| Master { w: Some(WriteBeat { data, strobe: 1, last }), ..Master::default() };
    let (idle, good) = (Master::default(), burst(4096 - 64, 2));
    let cases: [(&[Master], bool, &str); 11] = [
        (&[ar(good), idle], false, "AR: valid stays"),
        (&[aw(good), aw(burst(0, 2))], false, "AW: the payload stays"),
        (&[w(&[1], false), w(&[2], false)], false, "W: the payload stays"),
        (&[ar(good), ar(burst(4096 - 64, 3))], true, "AR: no burst crosses"),
        (&[aw(burst(4096 - 32, 2))], true, "AW: no burst crosses"),
        (&[ar(burst(4, 1))], true, "AR: addresses are aligned"),
        (&[ar(Burst { size: 2, ..good })], true, "AR: beats are as wide"),
        (&[ar(Burst { kind: 2, ..good })], true, "AR: bursts are INCR"),
        (&[aw(good), w(&[], true)], true, "W: WLAST"),
        (&[aw(good), w(&[], false), w(&[], false)], true, "W: WLAST"),
        (&[w(&[], false), w(&[], false), aw(good)], true, "W: WLAST"),
    ];
    for (cycles, ready, expected) in cases {
        let mut monitor = Monitor::new(BEAT as u32);
        cycles.iter().for_each(|master| monitor.clock(master, Ready { ar: ready, aw: ready, w: ready }));
        let protocol_error = monitor.first_error().expect(expected);
        assert!(protocol_error.to_string().contains(expected), "{protocol_error}");
        assert_eq!(protocol_error.cycle, cycles.len() as u64 - 1, "{protocol_error}");
    }
}
