//! The scratchpad and the accumulator as an engine sees them.

use std::collections::HashMap;

use crate::bench::{Bench, member};

pub type Rows = Vec<Vec<u32>>;

/// A write to the first `values.len()` elements of a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub row: usize,
    pub adds: bool,
    pub values: Vec<u32>,
}

impl Bench {
    /// The write that `port` makes in this cycle. Only the port `accumulator` can add.
    pub fn written(&self, port: &str) -> Option<Write> {
        self.moves(port).then(|| {
            let (strobe, mut values) = (self.get(&member(port, "strobe")), self.row(&member(port, "data")));
            assert!((strobe + 1).is_power_of_two(), "`{port}` has the strobe {strobe:b}");
            values.truncate(strobe.count_ones() as usize);
            Write {
                row: self.get(&member(port, "address")),
                adds: port == "accumulator" && self.is_high("adds"),
                values,
            }
        })
    }
}

/// Serves read ports. Their data is noise except in the one cycle after a read.
#[derive(Default)]
pub struct Reads {
    answers: HashMap<&'static str, Vec<u32>>,
    /// When each read was taken.
    pub cycles: Vec<usize>,
}

impl Reads {
    /// Sets the inputs of `port`.
    pub fn drive(&mut self, b: &mut Bench, port: &'static str) {
        let data = self.answers.remove(port).unwrap_or_else(|| b.elements());
        let is_ready = b.is_willing(port);
        b.set_row(&member(port, "data"), &data).set(&member(port, "ready"), is_ready.into());
    }

    /// Takes the request of `port`, once the block has settled.
    pub fn take(&mut self, b: &Bench, port: &'static str, rows: &Rows) {
        if b.moves(port) {
            self.answers.insert(port, rows[b.get(&member(port, "address"))].clone());
            self.cycles.push(b.cycle());
        }
    }
}
