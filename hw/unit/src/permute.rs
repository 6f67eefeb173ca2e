//! Networks that move the lanes of a word among themselves. Each costs a two-way multiplexer as wide as the word for
//! each bit of its `amount`, and the word has as many lanes as that can number.

use warpmesh_hdl::{Module, Net};

/// Lane `n` of the result is lane `n + amount` of `word`, counting round.
pub fn rotate_down(m: &mut Module, name: &str, word: &Net, amount: &Net) -> Net {
    network(m, name, word, amount, turned)
}

/// The inverse of [`rotate_down`].
pub fn rotate_up(m: &mut Module, name: &str, word: &Net, amount: &Net) -> Net {
    network(m, name, word, amount, |word, bits| turned(word, word.width() - bits))
}

/// Lane `n` of the result is lane `n ^ amount` of `word`.
pub fn swizzle(m: &mut Module, name: &str, word: &Net, amount: &Net) -> Net {
    network(m, name, word, amount, |word, bits| Net::from_lanes(word.lanes(2 * bits).iter().map(|it| turned(it, bits))))
}

fn turned(word: &Net, bits: usize) -> Net {
    Net::concat([word.resize(bits), word.bits(word.width() - 1, bits)])
}

/// The longest move comes first, so that synthesis can drop most of the network where only a few lanes are used.
fn network(m: &mut Module, name: &str, word: &Net, amount: &Net, moved: impl Fn(&Net, usize) -> Net) -> Net {
    let lane = word.width() >> amount.width();
    (0..amount.width()).rev().fold(word.clone(), |word, bit| {
        m.wire(&format!("{name}_by_{}", 1 << bit), amount.bit(bit).mux(moved(&word, lane << bit), &word))
    })
}
