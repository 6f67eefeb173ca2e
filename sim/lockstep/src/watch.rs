//! Reads the hardware's probes and its AXI port into the [`Log`].

use std::collections::VecDeque;

use warpmesh_cosim::{Handle, Simulation};
use warpmesh_isa::Config;

use crate::log::{Access, Log, Path, RowRead};

/// The probes of one write port.
struct WriteProbe {
    happens: Handle,
    address: Handle,
    strobe: Handle,
    data: Handle,
}

impl WriteProbe {
    fn find(sim: &Simulation, name: &str) -> Self {
        let [happens, address, strobe, data] =
            ["", "_address", "_strobe", "_data"].map(|part| sim.port(&format!("probe_{name}{part}")));
        Self { happens, address, strobe, data }
    }

    fn sample(&self, sim: &Simulation, cycle: u64) -> Option<Access> {
        sim.is_high(self.happens).then(|| Access {
            cycle,
            address: sim.get(self.address) as u32,
            strobe: sim.get(self.strobe).into(),
            data: sim.bytes(self.data).to_vec(),
        })
    }
}

/// An AXI channel.
struct Channel {
    valid: Handle,
    ready: Handle,
    /// `addr` and `len`, or `data` and then `strb` if it has one.
    payload: [Handle; 2],
}

impl Channel {
    fn find(sim: &Simulation, name: &str, payload: [&str; 2]) -> Self {
        let port = |signal: &str| sim.port(&format!("m_axi_{name}{signal}"));
        Self { valid: port("valid"), ready: port("ready"), payload: payload.map(port) }
    }

    fn moves(&self, sim: &Simulation) -> bool {
        sim.is_high(self.valid) && sim.is_high(self.ready)
    }
}

/// One direction of the bus. A beat may come before its address, so each waits for the other.
struct Direction {
    bursts: Channel,
    beats: Channel,
    addresses: VecDeque<u32>,
    unplaced: VecDeque<Access>,
}

impl Direction {
    fn find(sim: &Simulation, name: &str, payload: [&str; 2]) -> Self {
        let (bursts, beats) =
            (Channel::find(sim, &format!("a{name}"), ["addr", "len"]), Channel::find(sim, name, payload));
        Self { bursts, beats, addresses: VecDeque::new(), unplaced: VecDeque::new() }
    }

    fn sample(&mut self, sim: &Simulation, cycle: u64, beat_bytes: u32, log: &mut VecDeque<Access>) {
        if self.bursts.moves(sim) {
            let [first, length] = self.bursts.payload.map(|port| sim.get(port) as u32);
            self.addresses.extend((0..=length).map(|beat| first.wrapping_add(beat * beat_bytes)));
        }
        if self.beats.moves(sim) {
            let [data, strobe] = self.beats.payload.map(|port| sim.bytes(port));
            let strobe = strobe.iter().rfold(0, |high, &low| high << 8 | u128::from(low));
            self.unplaced.push_back(Access { cycle, address: 0, strobe, data: data.to_vec() });
        }
        let placed = self.addresses.len().min(self.unplaced.len());
        let beats = self.addresses.drain(..placed).zip(self.unplaced.drain(..placed));
        log.extend(beats.map(|(address, beat)| Access { address, ..beat }));
    }
}

pub struct Watch {
    config: Config,
    /// Whether a read happens, and its row.
    readers: [[Handle; 2]; 4],
    rows: Vec<(Path, WriteProbe)>,
    replace_sum: WriteProbe,
    write_sum: WriteProbe,
    adders: [(Path, Handle); 2],
    /// Whose writes are in the accumulator's pipeline.
    adding: VecDeque<Path>,
    serves_cores: Handle,
    done: [Handle; 3],
    refusal: [Handle; 2],
    reading: Direction,
    writing: Direction,
}

impl Watch {
    pub fn new(sim: &Simulation, config: &Config) -> Self {
        let probe = |name: &str| sim.port(&format!("probe_{name}"));
        let mut rows = vec![(Path::LoadRow, "write_load"), (Path::CopyRow, "write_store")];
        rows.extend(config.features.compute_to_scratchpad.then_some((Path::ExecuteRow, "write_execute")));
        Self {
            config: config.clone(),
            readers: ["read_a", "read_b", "read_d", "read_store"]
                .map(|it| [probe(it), probe(&format!("{it}_address"))]),
            rows: rows.into_iter().map(|(path, name)| (path, WriteProbe::find(sim, name))).collect(),
            replace_sum: WriteProbe::find(sim, "replace_sum"),
            write_sum: WriteProbe::find(sim, "write_sum"),
            adders: [(Path::LoadAdd, probe("load_adds")), (Path::ExecuteSum, probe("execute_adds"))],
            adding: VecDeque::new(),
            serves_cores: probe("serves_cores"),
            done: ["load_done", "execute_done", "store_done"].map(probe),
            refusal: ["refusal_index", "refusal_cause"].map(probe),
            reading: Direction::find(sim, "r", ["data", "resp"]),
            writing: Direction::find(sim, "w", ["data", "strb"]),
        }
    }

    /// Logs what happens at the coming clock edge. Reads go first, since they see what was there before it.
    pub fn sample(&mut self, sim: &Simulation, cycle: u64, log: &mut Log) {
        let (row_bytes, element_bytes) = (self.config.row_bytes() as usize, self.config.element.bytes() as usize);
        for ([_, row], reads) in
            self.readers.iter().zip(&mut log.reads).filter(|([happens, _], _)| sim.is_high(*happens))
        {
            let row = sim.get(*row) as u32;
            let stored = log.cores.stored[row as usize * row_bytes..][..row_bytes].iter().enumerate();
            let from_cores = stored.filter_map(|(offset, it)| it.map(|(when, byte)| (offset, when, byte))).collect();
            reads.push_back(RowRead { cycle, row, from_cores });
        }
        if sim.is_high(self.serves_cores) {
            log.cores.serve(cycle);
        }
        for (path, write) in self.rows.iter().filter_map(|(path, probe)| Some((*path, probe.sample(sim, cycle)?))) {
            for offset in (0..row_bytes).filter(|offset| write.strobe >> (offset / element_bytes) & 1 != 0) {
                log.cores.contents[write.address as usize * row_bytes + offset] = Some(write.data[offset]);
            }
            log.writes[path as usize].push_back(write);
        }

        log.writes[Path::LoadReplace as usize].extend(self.replace_sum.sample(sim, cycle));
        if let Some(write) = self.write_sum.sample(sim, cycle) {
            log.writes[self.adding.pop_front().unwrap_or(Path::ExecuteSum) as usize].push_back(write);
        }
        self.adding.extend(self.adders.iter().filter(|(_, enters)| sim.is_high(*enters)).map(|(path, _)| *path));

        self.reading.sample(sim, cycle, self.config.axi_bytes, &mut log.beats_read);
        self.writing.sample(sim, cycle, self.config.axi_bytes, &mut log.beats_written);
        log.finished.iter_mut().zip(self.done).for_each(|(count, done)| *count += u32::from(sim.is_high(done)));
        let [index, cause] = self.refusal.map(|port| sim.get(port));
        log.refusal = (cause != 0).then_some((index as u32, cause as u8));
    }
}
