//! What votes and shuffles give.

use crate::lanes::{Mask, those};
use crate::riscv::Collective;

/// The result in one of the `members`, each of which has brought a `value`.
pub fn result(op: Collective, members: Mask, lane: usize, control: u32, value: impl Fn(usize) -> u32) -> u32 {
    let ayes = || those(members, |lane| value(lane) & 1 != 0);
    match op {
        Collective::VoteAll => (ayes() == members).into(),
        Collective::VoteAny => (ayes() != 0).into(),
        Collective::VoteUniform => [0, members].contains(&ayes()).into(),
        Collective::Ballot => ayes(),
        shuffle => value(
            shuffle_source(shuffle, lane as u32, control)
                .filter(|&source| members.unbounded_shr(source) & 1 != 0)
                .map_or(lane, |source| source as usize),
        ),
    }
}

/// The lane that `lane` reads in a shuffle, unless that is outside its segment.
fn shuffle_source(shuffle: Collective, lane: u32, control: u32) -> Option<u32> {
    let [offset, clamp, segment] = [0, 6, 12].map(|low| control >> low & 0x3F);
    let first = lane & segment;
    let source = match shuffle {
        Collective::ShuffleUp => lane.checked_sub(offset)?,
        Collective::ShuffleDown => lane + offset,
        Collective::ShuffleButterfly => lane ^ offset,
        _ => first | offset & !segment,
    };
    (first..=first | clamp & !segment).contains(&source).then_some(source)
}
