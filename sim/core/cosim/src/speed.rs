//! Measures the bare mesh, which is the yardstick for the speed of the whole cosimulation.
//!
//! Speeds are in cycles per second of this thread's CPU time, which other work on the machine disturbs least.

use std::time::Duration;

use cpu_time::ThreadTime;
use half::{bf16, f16};
use warpmesh_isa::{Config, Element};

use crate::{Error, Simulation};

/// Rows of operands, which are made beforehand so that making them is not timed. No branch predictor learns so many.
const ROWS: usize = 1 << 15;

/// Blocks between two looks at the clock.
const BLOCKS: usize = 64;

/// The mesh of a configuration alone, built as the whole unit is.
pub struct BareMesh {
    sim: Simulation,
    dim: u32,
    row_bytes: usize,
    operands: Vec<u8>,
}

impl BareMesh {
    /// Builds the mesh, or finds it in the cache.
    pub fn new(config: &Config) -> Result<Self, Error> {
        let mesh = std::rc::Rc::into_inner(warpmesh_unit::mesh::mesh(config).module).expect("the mesh is new");
        let sim = Simulation::new(&warpmesh_hdl::export(mesh))?;
        let (mut rng, mut operands) = (fastrand::Rng::with_seed(0), Vec::new());
        for _ in 0..ROWS * config.dim as usize {
            let value = 2.0 * rng.f32() - 1.0;
            match config.element {
                Element::Fp32 => operands.extend(value.to_le_bytes()),
                Element::Fp16 => operands.extend(f16::from_f32(value).to_le_bytes()),
                Element::Bf16 => operands.extend(bf16::from_f32(value).to_le_bytes()),
                Element::Int8 => operands.push(rng.u8(..)),
            }
        }
        Ok(Self { sim, dim: config.dim, row_bytes: config.row_bytes() as usize, operands })
    }

    /// Multiplies block after block for at least `duration`, with new random rows of both operands in every cycle.
    pub fn cycles_per_second(&mut self, duration: Duration) -> f64 {
        let Self { sim, dim, row_bytes, operands } = self;
        let [a, weights, capture, swap] = ["a", "weights", "capture", "swap"].map(|name| sim.port(name));
        let mut rows = operands.chunks_exact(*row_bytes).cycle();
        let (start, first_cycle) = (ThreadTime::now(), sim.cycle());
        loop {
            for row in (0..BLOCKS).flat_map(|_| 0..*dim) {
                for (port, bytes) in [a, weights].into_iter().zip(&mut rows) {
                    sim.set_bytes(port, bytes);
                }
                sim.set(capture, 1 << row).set(swap, (row == 0).into()).tick();
            }
            let elapsed = start.elapsed();
            if elapsed >= duration {
                return (sim.cycle() - first_cycle) as f64 / elapsed.as_secs_f64();
            }
        }
    }
}
