//! The buffer plan: constants come first, and the other buffers share the memory after them.

use range_alloc::RangeAllocator;
use warpmesh_isa::map::OPERAND_A;
use warpmesh_sw::gemm::Problem;

use crate::error::Error;
use crate::graph::Graph;
use crate::lower::Lowered;
use crate::schedule::Step;
use crate::view::{Buffer, BufferId};

/// The main memory that a network may take.
pub const MOST_BYTES: u64 = Problem::MAX_BYTES;

/// Where that starts.
pub const BASE: u32 = OPERAND_A;

/// Of every buffer. It is a whole number of beats on any bus.
pub const ALIGNMENT: u64 = 128;

/// Refuses a graph that would not fit even at a byte an element, before anything is computed on it.
pub fn check_size(graph: &Graph) -> Result<(), Error> {
    let tensors = graph.inputs.iter().map(|it| it.tensor).chain(graph.nodes.iter().map(|it| it.output));
    let elements = |id| graph[id].shape.iter().fold(1u64, |all, &side| all.saturating_mul(side as u64));
    match tensors.map(elements).max() {
        Some(bytes) if bytes > MOST_BYTES => Err(Error::TooLarge { bytes, limit: MOST_BYTES }),
        _ => Ok(()),
    }
}

/// The address of each buffer, and the end of the last. A variable lives from the first step that uses it to the last.
pub fn addresses(program: &Lowered, steps: &[Step]) -> Result<(Vec<u32>, u32), Error> {
    let mut lives = vec![None::<[usize; 2]>; program.buffers.len()];
    let mut touch = |buffer: BufferId, step: usize| {
        let [first, last] = lives[buffer].unwrap_or([step; 2]);
        lives[buffer] = Some([first.min(step), last.max(step)]);
    };
    for (at, step) in steps.iter().enumerate() {
        [&step.call].into_iter().chain(&step.beside).flat_map(|call| call.buffers()).for_each(|it| touch(it, at));
    }
    for constant in (0..program.buffers.len()).filter(|&it| matches!(program.buffers[it], Buffer::Constant(_))) {
        [0, steps.len()].into_iter().for_each(|at| touch(constant, at));
    }
    program.inputs.iter().for_each(|it| touch(it.buffer, 0));
    program.outputs.iter().for_each(|it| touch(it.buffer, steps.len()));
    // The host reads a stage's result a moment after the next stage ends.
    let reads = (1..).zip(steps).filter(|it| it.1.ends_stage).map(|it| it.0).skip(1).chain([steps.len()]);
    program.stages.iter().zip(reads).for_each(|(stage, at)| touch(stage.result.1.buffer, at));

    let mut events = Vec::new();
    for (buffer, life) in lives.into_iter().enumerate() {
        let is_variable = matches!(program.buffers[buffer], Buffer::Variable(_));
        events.extend(
            life.iter().flat_map(|&[first, last]| [(first, false), (last, true)]).map(|it| (it, is_variable, buffer)),
        );
    }
    events.sort_unstable();
    let (mut memory, mut places) = (RangeAllocator::new(0..u64::MAX), vec![0..0; program.buffers.len()]);
    for ((_, is_freed), _, buffer) in events {
        if is_freed {
            memory.free_range(places[buffer].clone());
        } else {
            let bytes = (program.buffers[buffer].bytes().max(1) as u64).next_multiple_of(ALIGNMENT);
            let too_large = |_| Error::TooLarge { bytes, limit: MOST_BYTES };
            places[buffer] = memory.allocate_range(bytes).map_err(too_large)?;
        }
    }
    match places.iter().map(|it| it.end).max().unwrap_or(0) {
        bytes if bytes > MOST_BYTES => Err(Error::TooLarge { bytes, limit: MOST_BYTES }),
        bytes => Ok((places.iter().map(|it| BASE + it.start as u32).collect(), BASE + bytes as u32)),
    }
}
