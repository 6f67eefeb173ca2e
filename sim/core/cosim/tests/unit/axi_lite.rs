//! The unit as a host sees it: through `s_axil_*` and `irq` alone.

use warpmesh_commands::encode::{command, tile};
use warpmesh_cosim::Simulation;
use warpmesh_isa::fields::{error, instruction, interrupts};
use warpmesh_isa::map::register;
use warpmesh_isa::{Command, Config, Opcode, Violation};

const OKAY: u64 = 0;
const SLVERR: u64 = 2;

struct Host {
    sim: Simulation,
    random: fastrand::Rng,
}

impl Host {
    fn new(config: &Config) -> Self {
        let library = warpmesh_cosim::Builder::default().quick(true).build(&warpmesh_unit::export(config)).unwrap();
        let mut sim = library.start_random(1).unwrap();
        sim.reset();
        Self { sim, random: fastrand::Rng::with_seed(1) }
    }

    /// Offers the `requests` channels, each after a random delay, then takes `answer` from the `response` channel.
    fn transact(&mut self, requests: &[&str], response: &str, answer: &str) -> u64 {
        let port = |channel: &str, signal: &str| format!("s_axil_{channel}{signal}");
        let mut waiting = requests.to_vec();
        for _ in 0..200 {
            for channel in waiting.iter().filter(|_| self.random.bool()) {
                self.sim.set(&*port(channel, "valid"), 1);
            }
            self.sim.set(&*port(response, "ready"), self.random.bool().into());
            let (taken, answered) = self.sim.tick_sampling(|sim| {
                let moves = |channel: &str| ["valid", "ready"].iter().all(|it| sim.is_high(&*port(channel, it)));
                let taken: Vec<_> = waiting.iter().copied().filter(|channel| moves(channel)).collect();
                (taken, moves(response).then(|| sim.get(&*port(response, answer))))
            });
            if let Some(value) = answered {
                assert_eq!(waiting, [""; 0], "answered before it was asked");
                self.sim.set(&*port(response, "ready"), 0);
                return value;
            }
            for channel in taken {
                self.sim.set(&*port(channel, "valid"), 0);
                waiting.retain(|it| *it != channel);
            }
        }
        panic!("no answer on {response}");
    }

    fn write_bytes(&mut self, offset: u32, value: u64, strobe: u64) -> u64 {
        self.sim.set("s_axil_awaddr", offset.into()).set("s_axil_wdata", value).set("s_axil_wstrb", strobe);
        self.transact(&["aw", "w"], "b", "resp")
    }

    fn write(&mut self, offset: u32, value: u128) {
        assert_eq!(self.write_bytes(offset, value as u32 as u64, 0b1111), OKAY);
    }

    fn read(&mut self, offset: u32) -> u32 {
        self.sim.set("s_axil_araddr", offset.into());
        self.transact(&["ar"], "r", "data") as u32
    }

    fn issue(&mut self, command: Command) {
        (0..).zip(register::OPERANDS).for_each(|(half, offset)| self.write(offset, command.operands() >> (32 * half)));
        self.write(register::INST, instruction::OPCODE.put(command.number.into()));
    }

    fn irq_after(&mut self, cycles: u32) -> bool {
        (0..cycles).for_each(|_| _ = self.sim.tick());
        self.sim.is_high("irq")
    }
}

#[test]
fn a_host_issues_commands_and_is_interrupted() {
    let config = Config::preset("fpga-small").unwrap();
    let mut host = Host::new(&config);
    // 8 x 8 int8, no CISC, 64 KiB and 16 KiB, with transposes, both scales and the full-width store.
    assert_eq!(host.read(register::IDENTITY), 0x003A_4633);
    assert!(!host.irq_after(2));

    // A load of zeros needs no memory.
    host.issue(command(Opcode::Mvin, 0u32, tile(0, 8, 64)));
    assert_eq!(host.read(register::BUSY), 1);
    host.write(register::INTERRUPTS, interrupts::DONE.put(1));
    assert!(!host.irq_after(2));
    assert!(host.irq_after(100));
    assert_eq!(host.read(register::BUSY), 0);

    host.write(register::INTERRUPTS, interrupts::ERROR.put(1));
    assert!(!host.irq_after(2));
    host.issue(command(Opcode::Mvin, 0u32, tile(0, 9, 8)));
    assert!(host.irq_after(10));
    assert_eq!(error::CAUSE.get(host.read(register::ERROR)), Violation::MoveRows as u64);
    assert_eq!(host.read(register::ERROR_INDEX), 1);

    assert_eq!(host.write_bytes(register::ERROR, 0, 0), OKAY);
    assert!(host.irq_after(2));
    host.write(register::ERROR, 0);
    assert!(!host.irq_after(2));
}

#[test]
fn a_host_reads_and_writes_single_bytes() {
    let mut host = Host::new(&Config::preset("fpga-small").unwrap());
    for byte in 0..4 {
        assert_eq!(host.read(register::IDENTITY + byte), 0x003A_4633);
    }

    // Only the lanes that are strobed carry the value. Two rows of zeros fit if and only if every byte arrives.
    let write_byte = |host: &mut Host, offset: u32, value: u8| {
        let lane = offset % 4;
        let data = u32::MAX ^ u32::from(!value) << (8 * lane);
        assert_eq!(host.write_bytes(offset, data.into(), 1 << lane), OKAY);
    };
    for (height, cause) in [(2, 0), (0x102, Violation::MoveRows as u64)] {
        let load = command(Opcode::Mvin, 0u32, tile(0, height, 8));
        let words = register::OPERANDS.into_iter().chain([register::INST]);
        let inst = instruction::OPCODE.put(load.number.into()) as u32;
        let bytes = load.operands().to_le_bytes().into_iter().chain(inst.to_le_bytes());
        words.flat_map(|at| at..at + 4).zip(bytes).for_each(|(offset, value)| write_byte(&mut host, offset, value));
        host.irq_after(100);
        assert_eq!((host.read(register::BUSY), error::CAUSE.get(host.read(register::ERROR + 1))), (0, cause));
    }
    assert_eq!(host.read(register::ERROR_INDEX), 1, "four bytes of INST are one command");

    write_byte(&mut host, register::INTERRUPTS + 1, 0xFF);
    assert!(!host.irq_after(2));
    write_byte(&mut host, register::INTERRUPTS, interrupts::ERROR.put(1) as u8);
    assert!(host.irq_after(2));
    write_byte(&mut host, register::ERROR + 2, 0);
    assert!(!host.irq_after(2));

    assert_eq!(host.write_bytes(register::CISC, 0, 0b0011), SLVERR);
    assert!(!host.irq_after(10), "an undefined word would have been an error");
}
