//! Plays the part of the cores.

use std::sync::LazyLock;

use tempfile::NamedTempFile;
use warpmesh_commands::encode::{command, configure_load, configure_store, pair, tile};
use warpmesh_cosim::{Builder, Library, Options, Rtl, Waveform};
use warpmesh_engine::{DmaPort, Engine, MainMemory, RegisterWrite, Requests, Responses};
use warpmesh_isa::fields::{config_load, config_store, loop_bounds};
use warpmesh_isa::{Command, Config, Opcode};
use warpmesh_testing::Trace;

/// The array is small, because a traced model is slow to build.
pub const DIM: u32 = 4;
pub const ROW_BYTES: u32 = 4 * DIM;

/// Cycles after which the unit is taken to hang.
const PATIENCE: usize = 100_000;

pub fn small_config() -> Config {
    let mut config = Config::default();
    config.dim = DIM;
    config
}

static TRACED: LazyLock<Library> = LazyLock::new(|| {
    let waveform = Waveform::new(Vec::new(), |_| Box::new(|_, _| true));
    Builder::default().quick(true).traced(Some(&waveform)).build(&warpmesh_unit::export(&small_config())).unwrap()
});

/// How a [`Host`] differs from the default.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub latency: Option<u32>,
    pub stalls: Option<u64>,
    pub depth: Option<u32>,
}

/// A unit that starts from random state, under the AXI monitor, with its waveform being recorded.
pub struct Host {
    pub memory: MainMemory,
    unit: Rtl,
    file: NamedTempFile,
}

impl Host {
    pub fn new(setup: Setup) -> Self {
        let mut config = small_config();
        config.dram_latency = setup.latency.unwrap_or(config.dram_latency);
        let file = NamedTempFile::new().unwrap();
        let (scopes, path) = (vec![("warpmesh".into(), setup.depth.unwrap_or(u32::MAX))], file.path().to_owned());
        let waveform = Waveform::new(scopes, move |_| Trace::sink(&path));
        let mut options = Options::default();
        (options.stalls, options.random_state) = (setup.stalls, Some(setup.stalls.unwrap_or(0)));
        (options.monitor, options.waveform) = (true, Some(waveform));
        let memory = MainMemory::new(DmaPort::alone(&config).unwrap());
        Self { memory, unit: Rtl::start(&TRACED, &config, &options).unwrap(), file }
    }

    /// Repeats `requests` until `done`.
    fn until(&mut self, requests: Requests, done: impl Fn(&Responses) -> bool) -> Responses {
        (0..PATIENCE).map(|_| self.unit.tick(&requests, &mut self.memory)).find(done).expect("the unit hangs")
    }

    pub fn issue(&mut self, command: Command) {
        self.until(Requests { command: Some(command), ..Requests::default() }, |unit| unit.command_taken);
    }

    pub fn fence(&mut self) -> Responses {
        self.until(Requests::default(), |unit| !unit.busy)
    }

    pub fn read_register(&mut self, offset: u32) -> u32 {
        self.until(Requests { read: Some(offset), ..Requests::default() }, |_| true).read_value
    }

    pub fn write_register(&mut self, offset: u32, value: u32) {
        let write = Some(RegisterWrite { offset, value });
        self.until(Requests { write, ..Requests::default() }, |unit| unit.write_taken);
    }

    /// Waits for the unit, checks that it kept the AXI rules, and reads the waveform back.
    pub fn finish(&mut self) -> Trace {
        self.fence();
        self.until(Requests::default(), |_| true);
        self.unit.finish().unwrap();
        Trace::read(self.file.path(), &["TOP", "warpmesh"])
    }

    pub fn bytes(&self, address: u32, count: u32) -> Vec<u8> {
        let mut bytes = vec![0; count as usize];
        self.memory.read(address, &mut bytes).unwrap();
        bytes
    }

    /// Sets the bytes between rows in main memory, for one load state.
    pub fn load_stride(&mut self, state: u32, stride: u32) {
        self.issue(configure_load(&small_config(), state, &[(config_load::STRIDE, stride)]));
    }

    pub fn store_stride(&mut self, stride: u32) {
        self.issue(configure_store(&[(config_store::STRIDE, stride)]));
    }

    /// An MVIN or MVOUT between `address` and the scratchpad.
    pub fn transfer(&mut self, opcode: Opcode, address: u32, row: u32, [rows, columns]: [u32; 2]) {
        self.issue(command(opcode, address, tile(row, rows, columns)));
    }

    /// C = A·B as one LOOP_WS, on square row-major matrices that are `blocks` blocks wide. An address of 0 skips that
    /// operand's load or store.
    pub fn multiply(&mut self, blocks: u32, [a, b, c]: [u32; 3]) {
        let side = blocks * DIM;
        (0..2).for_each(|state| self.load_stride(state, blocks * ROW_BYTES));
        self.store_stride(blocks * ROW_BYTES);
        let bounds = [loop_bounds::I, loop_bounds::J, loop_bounds::K].map(|field| (field, blocks.into()));
        self.issue(Command::new(Opcode::LoopBounds, &bounds));
        self.issue(pair(Opcode::LoopAddressesAb, a, b));
        self.issue(pair(Opcode::LoopAddressesDc, 0, c));
        self.issue(pair(Opcode::LoopStridesAb, side, side));
        self.issue(pair(Opcode::LoopStridesDc, 0, side));
        self.issue(Command::new(Opcode::LoopWs, &[]));
    }
}

/// The cycles in which an AXI channel, such as `ar`, transfers.
pub fn transfers(trace: &Trace, channel: &str) -> Vec<u64> {
    let [valid, ready] = ["valid", "ready"].map(|signal| trace.values(&format!("m_axi_{channel}{signal}")));
    trace.cycles().zip(valid.iter().zip(&ready)).filter(|(_, both)| *both == (&1, &1)).map(|(cycle, _)| cycle).collect()
}

/// A signal's value in each of `cycles`.
pub fn during(trace: &Trace, signal: &str, cycles: &[u64]) -> Vec<u128> {
    cycles.iter().map(|cycle| trace.during(signal, *cycle)).collect()
}
