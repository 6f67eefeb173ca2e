//! Main memory's bandwidth: each unit's account, and how the clusters share the whole.

/// The widest beat that a DMA port can have.
const WIDEST_BEAT: u64 = 128;

/// What one unit's DMA has moved, and may still move.
///
/// An engine keeps to `dram_bytes_per_cycle` by itself. Beyond that it must keep within [`Self::allowance`], which
/// never runs out unless there are other clusters.
#[derive(Clone, Copy, Debug)]
pub struct Bandwidth {
    pub(crate) allowance: u64,
    read: u64,
    written: u64,
}

impl Default for Bandwidth {
    fn default() -> Self {
        Self { allowance: u64::MAX, read: 0, written: 0 }
    }
}

impl Bandwidth {
    /// Bytes that may move before the account is next topped up, which ends any [`crate::Lookahead`].
    #[inline]
    pub fn allowance(&self) -> u64 {
        self.allowance
    }

    /// Pays for bytes on the bus, which are whole beats whatever their strobes.
    #[inline]
    pub fn draw(&mut self, read: u64, written: u64) {
        self.allowance -= read + written;
        self.read += read;
        self.written += written;
    }

    /// Bytes read so far.
    pub fn read(&self) -> u64 {
        self.read
    }

    /// Bytes written so far.
    pub fn written(&self) -> u64 {
        self.written
    }
}

/// Divides the bandwidth of each round between the units.
pub(crate) struct Arbiter {
    bytes_per_cycle: u64,
    /// What the last round left undivided, if the units wanted more than it had.
    remainder: Option<u64>,
}

impl Arbiter {
    pub fn new(bytes_per_cycle: u32) -> Self {
        Self { bytes_per_cycle: bytes_per_cycle.into(), remainder: None }
    }

    /// Turns the units' demands for the next `cycles` into their allowances.
    ///
    /// Nobody gets less than it wants unless it gets as much as anybody, and what nobody wants is spread evenly. While
    /// there is too little, what was granted and is `unspent` is granted again, so a wrong guess wastes nothing. An idle
    /// memory saves nothing up.
    pub fn divide(&mut self, cycles: u64, unspent: u64, shares: &mut [u64]) {
        let (fresh, units) = (self.bytes_per_cycle * cycles, shares.len() as u64);
        let carried = self.remainder.map_or(0, |it| (it + unspent).min(fresh + units * WIDEST_BEAT));
        let mut left = fresh + carried;
        shares.iter_mut().for_each(|share| *share = (fresh + WIDEST_BEAT).min(*share));

        let mut demands = shares.to_vec();
        demands.sort_unstable();
        for (demand, waiting) in demands.into_iter().zip((1..=units).rev()) {
            if demand * waiting > left {
                shares.iter_mut().for_each(|share| *share = (left / waiting).min(*share));
                self.remainder = Some(left % waiting);
                return;
            }
            left -= demand;
        }
        shares.iter_mut().for_each(|share| *share += left / units);
        self.remainder = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn divide<const N: usize>(arbiter: &mut Arbiter, unspent: u64, mut demands: [u64; N]) -> [u64; N] {
        arbiter.divide(100, unspent, &mut demands);
        demands
    }

    #[test]
    fn the_modest_are_served_and_the_hungry_share_the_rest() {
        assert_eq!(divide(&mut Arbiter::new(32), 0, [9000, 200, 0, 2000]), [1500, 200, 0, 1500]);
        assert_eq!(divide(&mut Arbiter::new(32), 0, [1000, 200]), [2000, 1200]);
    }

    #[test]
    fn only_a_memory_in_demand_carries_bandwidth_over() {
        let arbiter = &mut Arbiter::new(32);
        assert_eq!(divide(arbiter, 0, [0, 0]), [1600, 1600]);
        assert_eq!(divide(arbiter, 3200, [3200, 3200]), [1600, 1600]);
        assert_eq!(divide(arbiter, 1000, [3200, 3200]), [2100, 2100]);
    }

    #[test]
    fn the_slowest_memory_saves_up_for_the_widest_beat() {
        let arbiter = &mut Arbiter::new(1);
        let shares = (0..11).fold([0; 8], |last, _| divide(arbiter, last.iter().sum(), [WIDEST_BEAT; 8]));
        assert!(shares.iter().all(|&share| share >= WIDEST_BEAT), "{shares:?}");
    }
}
