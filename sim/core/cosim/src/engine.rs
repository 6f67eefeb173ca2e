//! The `rtl` engine: the Verilated unit, with main memory on its AXI port.
//!
//! A cycle is two evaluations of the model and allocates nothing once its queues have grown.

use std::io;
use std::ops::Range;

use warpmesh_engine::{Activity, Engine, LocalMemory, MainMemory, Requests, Responses};
use warpmesh_isa::{Config, MeshState};
use warpmesh_unit::{BankLayout, TOP};

use crate::axi::{BusError, Monitor, Pins, ProtocolError, Slave};
use crate::{Builder, Error, Handle, Library, Progress, Simulation, Waveform};

/// How to run the unit. The default is an orderly memory, zeros as the initial state, and nothing watching.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A seed for random stalls on every AXI channel, and for the other liberties that AXI allows main memory: taking
    /// write data before its address or only after it, making a write visible only with its response, and noise on
    /// channels that are not valid.
    pub stalls: Option<u64>,
    /// A seed for random contents in all state that reset does not set, the scratchpad and accumulator included, and
    /// for noise on the request ports while they are not valid.
    pub random_state: Option<u64>,
    /// Checks that the unit keeps the AXI rules; see [`Rtl::protocol_error`].
    pub monitor: bool,
    /// Records the unit's signals, in the scope `TOP.warpmesh`. [`Engine::finish`] completes the waveform.
    pub waveform: Option<Waveform>,
    /// Counts [`Engine::finished_jobs`], for which the model must have been built with [`Builder::probed`].
    pub counts_jobs: bool,
    /// Lets the array be evaluated on a second thread.
    pub second_thread: bool,
}

/// Declares the unit's ports by their Verilog names.
macro_rules! ports {
    ($($port:ident)*) => {
        struct Ports {
            $($port: Handle,)*
        }

        impl Ports {
            fn find(sim: &Simulation) -> Self {
                Self { $($port: sim.port(stringify!($port)),)* }
            }
        }
    };
}

ports! {
    reg_write_valid reg_write_ready reg_write_offset reg_write_data reg_read_offset reg_read_data
    cmd_valid cmd_ready cmd_funct cmd_rs1 cmd_rs2 cmd_result
    smem_valid smem_ready smem_line smem_strobe smem_wdata smem_rvalid smem_rdata
    rst busy error activity_mesh activity_load activity_store
}

impl Ports {
    /// Puts noise on every payload, for [`Self::drive`] to replace where it is valid.
    fn scramble(&self, sim: &mut Simulation, rng: &mut fastrand::Rng) {
        let payloads = [self.reg_write_offset, self.reg_write_data, self.cmd_funct, self.cmd_rs1, self.cmd_rs2];
        for port in payloads.into_iter().chain([self.smem_line, self.smem_strobe, self.smem_wdata]) {
            sim.set(port, rng.u64(..) >> 64usize.saturating_sub(sim.width(port)));
        }
    }

    fn drive(&self, sim: &mut Simulation, requests: &Requests) {
        sim.set(self.reg_write_valid, requests.write.is_some().into());
        if let Some(write) = &requests.write {
            sim.set(self.reg_write_offset, write.offset.into()).set(self.reg_write_data, write.value.into());
        }
        if let Some(offset) = requests.read {
            sim.set(self.reg_read_offset, offset.into());
        }
        sim.set(self.cmd_valid, requests.command.is_some().into());
        if let Some(command) = &requests.command {
            sim.set(self.cmd_funct, command.number.into());
            sim.set(self.cmd_rs1, command.rs1).set(self.cmd_rs2, command.rs2);
        }
        sim.set(self.smem_valid, requests.shared.is_some().into());
        if let Some(access) = &requests.shared {
            sim.set(self.smem_line, access.line.into()).set(self.smem_strobe, access.strobe.into());
            sim.set_bytes(self.smem_wdata, &access.data);
        }
    }
}

/// The matrix unit as Verilated hardware.
pub struct Rtl {
    sim: Simulation,
    ports: Ports,
    pins: Pins,
    slave: Slave,
    monitor: Option<Monitor>,
    noise: Option<fastrand::Rng>,
    /// For each queue, the probe that pulses when a job ends, and how often it has.
    finished: Option<[(Handle, u64); 3]>,
    /// By [`LocalMemory`].
    layouts: [BankLayout; 2],
}

impl Rtl {
    /// Exports the unit, finds its model in the cache or builds it there, and starts it.
    pub fn new(config: &Config, options: &Options, progress: &mut dyn FnMut(Progress)) -> Result<Self, Error> {
        let builder = Builder::default().traced(options.waveform.as_ref()).probed(options.counts_jobs);
        Self::start(&builder.build_with_progress(&warpmesh_unit::export(config), progress)?, config, options)
    }

    /// Starts and resets an instance of a unit that is already built, which is cheap. `library` holds the export of
    /// `config`, and was built with [`Builder::traced`] if `options` ask for a waveform.
    pub fn start(library: &Library, config: &Config, options: &Options) -> Result<Self, Error> {
        let mut sim = Simulation::start(library, options.random_state)?;
        sim.reset();
        if let Some(waveform) = &options.waveform {
            sim.record(waveform);
        }
        if options.second_thread {
            sim.allow_threads();
        }
        let counter = |queue| (sim.port(&format!("probe_{queue}_done")), 0);
        let finished = options.counts_jobs.then(|| ["load", "execute", "store"].map(counter));
        let layouts = [BankLayout::scratchpad(config), BankLayout::accumulator(config)];
        let (ports, pins) = (Ports::find(&sim), Pins::find(&sim));
        let monitor = options.monitor.then(|| Monitor::new(config.axi_bytes));
        let noise = options.random_state.map(fastrand::Rng::with_seed);
        Ok(Self { sim, ports, pins, slave: Slave::new(config, options.stalls), monitor, noise, finished, layouts })
    }

    /// The first AXI rule that the unit broke, if [`Options::monitor`] is set. [`Engine::finish`] also reports it.
    pub fn protocol_error(&self) -> Option<ProtocolError> {
        self.monitor.as_ref()?.first_error()
    }

    /// The running model, for finding its ports.
    pub fn simulation(&self) -> &Simulation {
        &self.sim
    }

    /// The same, for driving the ports that [`Requests`] leave out.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.sim
    }

    /// Has main memory give an error response.
    pub fn inject(&mut self, error: BusError) {
        self.slave.fail(error);
    }

    /// Runs a cycle with `rst` high, which resets main memory's port too, and shows `watch` the ports before the edge.
    pub fn tick_in_reset(&mut self, memory: &mut MainMemory, watch: impl FnOnce(&Simulation)) {
        // Up to the edge the unit may go on with transfers that the other side has forgotten, which breaks no rule.
        let monitor = self.monitor.take();
        self.slave.reset();
        self.sim.set(self.ports.rst, 1);
        self.tick_watching(&Requests::default(), memory, watch);
        self.sim.set(self.ports.rst, 0);
        self.slave.reset();
        self.monitor = monitor.map(Monitor::after_reset);
    }

    /// Like [`Engine::tick`], and shows `watch` the ports just before the clock edge.
    pub fn tick_watching(
        &mut self,
        requests: &Requests,
        memory: &mut MainMemory,
        watch: impl FnOnce(&Simulation),
    ) -> Responses {
        let Self { sim, ports, pins, slave, monitor, noise, finished, .. } = self;
        sim.skip_to(memory.dma.now());
        if let Some(rng) = noise {
            ports.scramble(sim, rng);
        }
        ports.drive(sim, requests);
        pins.drive(sim, &slave.offer(memory));

        let [write_ready, command_ready, shared_ready] = sim.tick_sampling(|sim| {
            watch(sim);
            finished.iter_mut().flatten().for_each(|(done, count)| *count += sim.get(*done));
            let master = pins.sample(sim);
            if let Some(monitor) = monitor {
                monitor.clock(&master, slave.ready());
            }
            slave.clock(&master, memory);
            [ports.reg_write_ready, ports.cmd_ready, ports.smem_ready].map(|port| sim.is_high(port))
        });

        let command_taken = command_ready && requests.command.is_some();
        let line = || sim.bytes(ports.smem_rdata).try_into().expect("the port is one line wide");
        Responses {
            write_taken: write_ready && requests.write.is_some(),
            command_taken,
            shared_taken: shared_ready && requests.shared.is_some(),
            read_value: requests.read.map_or(0, |_| sim.get(ports.reg_read_data) as u32),
            command_result: if command_taken { sim.get(ports.cmd_result) as u32 } else { 0 },
            shared_data: sim.is_high(ports.smem_rvalid).then(line),
            busy: sim.is_high(ports.busy),
            error: sim.is_high(ports.error),
            activity: Activity {
                mesh: MeshState::ALL[sim.get(ports.activity_mesh) as usize],
                loading: sim.is_high(ports.activity_load),
                storing: sim.is_high(ports.activity_store),
            },
        }
    }
}

impl Engine for Rtl {
    fn tick(&mut self, requests: &Requests, memory: &mut MainMemory) -> Responses {
        self.tick_watching(requests, memory, |_| ())
    }

    fn needs_every_tick(&self) -> bool {
        self.slave.is_random()
    }

    fn set_window(&mut self, cycles: Range<u64>) {
        self.sim.set_window(cycles);
    }

    fn hand_over_signals(&mut self, until: u64) {
        self.sim.hand_over(until);
    }

    fn finished_jobs(&self) -> Option<[u64; 3]> {
        self.finished.map(|queues| queues.map(|it| it.1))
    }

    fn local_byte(&mut self, memory: LocalMemory, offset: usize) -> Option<&mut u8> {
        let layout = self.layouts[memory as usize];
        let (bank, offset) = layout.locate(offset);
        self.sim.memory(&format!("{TOP}.{}", layout.instance), bank)?.get_mut(offset)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.sim.finish();
        self.protocol_error().map_or(Ok(()), |protocol_error| Err(io::Error::other(protocol_error)))
    }
}
