//! Where a thread is, and the calls that it is inside, from which a finding gets to the user's line.

/// How many calls are kept. Of a deeper chain, those are the innermost.
const KEPT: usize = 32;

/// The latest call at each depth, modulo [`KEPT`], beside that depth.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Calls([(i32, u32); KEPT]);

impl Calls {
    /// Notes a call at `pc`, made inside `depth` others.
    #[inline(always)]
    pub fn note(&mut self, depth: i32, pc: u32) {
        self.0[depth as usize % KEPT] = (depth, pc);
    }

    /// The addresses of the calls around a thread that is inside `depth` of them: innermost first, then zeros.
    pub fn innermost<const N: usize>(&self, depth: i32) -> [u32; N] {
        let kept = |depth: i32| Some(self.0[depth as usize % KEPT]).filter(|it| it.0 == depth);
        let mut calls = (0..depth).rev().map_while(kept).fuse();
        std::array::from_fn(|_| calls.next().map_or(0, |it| it.1))
    }
}

/// Some lanes of one warp, at one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// The core, counted across all clusters.
    pub core: u32,
    /// The warp within the core.
    pub warp: u32,
    /// Bit `i` stands for lane `i`.
    pub lanes: u32,
    /// The instruction's address.
    pub pc: u32,
    /// The addresses of the calls that led the lowest lane here, innermost first, then zeros.
    pub callers: [u32; 8],
}
