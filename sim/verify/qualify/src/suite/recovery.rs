//! The registers that only a host has: a soft reset in the midst of loads and stores, and the address of a bus error.

use std::collections::VecDeque;

use warpmesh_commands::encode::{command, configure_load, configure_store, tile};
use warpmesh_cosim::{BusError, Direction, Error, Library, Options, Response, Rtl, Simulation};
use warpmesh_engine::{DmaPort, MainMemory, Requests};
use warpmesh_isa::fields::{config_load, config_store, reset};
use warpmesh_isa::map::{OPERAND_A, RESULT, host_register, register, signature};
use warpmesh_isa::{Command, Config, Opcode};

use super::host::{Events, Host, WHOLE_WORD, Write};

/// Cycles after which the unit is taken to hang.
const PATIENCE: u64 = 100_000;
/// Bytes between rows in main memory, which puts each at another place in a beat.
const STRIDE: u32 = 101;

/// The cycles that the case took, or how it failed.
pub fn check(library: &Library, config: &Config, seed: u64) -> Result<Result<u64, String>, Error> {
    let mut options = Options::default();
    (options.stalls, options.random_state, options.monitor) = (Some(seed), Some(seed), true);
    let rtl = Rtl::start(library, config, &options)?;
    let memory = MainMemory::new(DmaPort::alone(config).expect("the machine's memory is simple"));
    let (host, random) = (Host::new(rtl.simulation()), fastrand::Rng::with_seed(seed));
    let mut bench = Bench { config, rtl, memory, host, random, bus: Bus::default(), commands: VecDeque::new() };
    Ok(bench.run().map(|()| bench.rtl.simulation().cycle()))
}

/// What has moved on `m_axi_*`.
#[derive(Default)]
struct Bus {
    /// The addresses of the reads and of the writes that are in flight.
    bursts: [VecDeque<u32>; 2],
    started: [usize; 2],
    /// The bursts that have ended on W.
    sent: usize,
    failed_address: Option<u32>,
}

impl Bus {
    fn sample(&mut self, sim: &Simulation) {
        let get = |channel: &str, signal: &str| sim.get(&*format!("m_axi_{channel}{signal}"));
        let moves = |channel: &str| get(channel, "valid") & get(channel, "ready") == 1;
        for (index, (request, response)) in [("ar", "r"), ("aw", "b")].into_iter().enumerate() {
            if moves(request) {
                self.bursts[index].push_back(get(request, "addr") as u32);
                self.started[index] += 1;
            }
            if moves(response) && get(response, "resp") >= Response::SlaveError as u64 {
                self.failed_address = self.bursts[index].front().copied();
            }
            if moves(response) && (response == "b" || get("r", "last") == 1) {
                self.bursts[index].pop_front();
            }
        }
        self.sent += usize::from(moves("w") && get("w", "last") == 1);
    }
}

struct Bench<'a> {
    config: &'a Config,
    rtl: Rtl,
    memory: MainMemory,
    host: Host,
    random: fastrand::Rng,
    bus: Bus,
    /// Those that the direct port has still to take.
    commands: VecDeque<Command>,
}

impl Bench<'_> {
    fn run(&mut self) -> Result<(), String> {
        self.expect("MAGIC", host_register::MAGIC, signature::MAGIC)?;
        self.expect("VERSION", host_register::VERSION, signature::VERSION)?;
        let places = self.read(host_register::FREE)?;

        let direction = Direction::ALL[self.random.usize(..2)];
        let after = self.random.u32(..2 * self.config.dim);
        self.rtl.inject(BusError { direction, is_decode_error: self.random.bool(), after });
        self.add_copies(2);
        self.finish()?;
        let failed = self.bus.failed_address.ok_or("no burst failed")?;
        self.expect("ERROR_ADDRESS", host_register::ERROR_ADDRESS, failed)?;

        self.add_copies(200);
        for _ in 0..self.random.u32(50..400) {
            self.tick()?;
        }
        if self.read(host_register::FREE)? >= places {
            return Err("FREE does not count the commands that wait".into());
        }
        self.commands.clear();
        self.reset()?;
        for (name, offset) in [("BUSY", register::BUSY), ("ERROR", register::ERROR), ("STATUS", register::STATUS)] {
            self.expect(name, offset, 0)?;
        }
        self.expect("FREE", host_register::FREE, places)?;
        self.check_copy()
    }

    fn reset(&mut self) -> Result<(), String> {
        self.host.write(Write { offset: host_register::RESET, value: reset::ACTIVE.put(1) as u32, strobe: WHOLE_WORD });
        while self.tick()?.written.is_none() {}
        let reads = self.bus.started[0];
        // The reset cannot have ended between a read of FREE and a later one of RESET that finds it under way.
        while let (free, 1) = (self.read(host_register::FREE)?, self.read(host_register::RESET)?) {
            if free != 0 {
                return Err("FREE is not 0 during a soft reset".into());
            }
        }
        if self.bus.started[0] > reads + 1 {
            return Err("reads go on during a soft reset".into());
        }
        let is_quiet = self.bus.bursts.iter().all(VecDeque::is_empty) && self.bus.sent == self.bus.started[1];
        if is_quiet { Ok(()) } else { Err("a soft reset left a burst unfinished".into()) }
    }

    /// Moves a block from main memory to main memory, `count` times.
    fn add_copies(&mut self, count: u32) {
        let dim = self.config.dim;
        self.commands.push_back(configure_load(self.config, 0, &[(config_load::STRIDE, STRIDE)]));
        self.commands.push_back(configure_store(&[(config_store::STRIDE, STRIDE)]));
        for rows in (0..count).map(|copy| tile(copy % 4 * dim, dim, dim)) {
            self.commands.extend([command(Opcode::Mvin, OPERAND_A, rows), command(Opcode::Mvout, RESULT, rows)]);
        }
    }

    fn check_copy(&mut self) -> Result<(), String> {
        // These bytes make finite numbers of every type.
        let last_row = (self.config.dim - 1) * STRIDE;
        let bytes: Vec<_> = (0..self.config.row_bytes()).map(|_| self.random.u8(1..0x7C)).collect();
        self.memory.write(OPERAND_A + last_row, &bytes).expect("it is in main memory");
        self.add_copies(1);
        self.finish()?;
        let mut found = vec![0; bytes.len()];
        self.memory.read(RESULT + last_row, &mut found).expect("it is in main memory");
        if found == bytes { Ok(()) } else { Err("a copy goes wrong after a soft reset".into()) }
    }

    fn finish(&mut self) -> Result<(), String> {
        while !self.commands.is_empty() || self.rtl.simulation().is_high("busy") {
            self.tick()?;
        }
        Ok(())
    }

    fn expect(&mut self, name: &str, offset: u32, expected: u32) -> Result<(), String> {
        let found = self.read(offset)?;
        if found == expected { Ok(()) } else { Err(format!("{name} is {found:#x} instead of {expected:#x}")) }
    }

    fn read(&mut self, offset: u32) -> Result<u32, String> {
        self.host.read(offset);
        loop {
            if let Some(value) = self.tick()?.answer {
                return Ok(value);
            }
        }
    }

    fn tick(&mut self) -> Result<Events, String> {
        self.host.drive(self.rtl.simulation_mut(), &mut self.random);
        let (requests, mut events) =
            (Requests { command: self.commands.front().copied(), ..Requests::default() }, None);
        let watch = |sim: &_| {
            self.bus.sample(sim);
            events = Some(self.host.sample(sim));
        };
        if self.rtl.tick_watching(&requests, &mut self.memory, watch).command_taken {
            self.commands.pop_front();
        }
        match self.rtl.protocol_error() {
            Some(breach) => Err(breach.to_string()),
            None if self.rtl.simulation().cycle() > PATIENCE => Err("the unit hangs".into()),
            None => events.expect("every cycle is watched"),
        }
    }
}
