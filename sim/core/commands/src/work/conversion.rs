//! What normalisation and column scales add to the stores from the accumulator.

use super::Tiles;

/// Those of iGELU and softmax.
#[derive(Clone, Copy, Debug, Default)]
pub struct Constants {
    pub qb: i32,
    pub qc: i32,
    pub qln2: i32,
    pub qln2_inv: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct ColumnScale {
    /// The place in the table of the scale of a store's first column.
    pub first: u32,
    pub offset: i8,
    pub least: i8,
    pub most: i8,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Conversion {
    pub activation: u32,
    pub constants: Constants,
    /// The set of statistics that it uses.
    pub stat_id: u32,
    /// It is a loop's, and first finds the statistics of each row.
    pub by_rows: bool,
    pub columns: Option<ColumnScale>,
}

#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// One of [`warpmesh_isa::map::step`], with the store scale in force.
    Step { step: u32, scale: f32 },
    /// The one row becomes the table of column scales.
    Scales,
}

/// A read of the accumulator that writes no memory.
#[derive(Clone, Copy, Debug)]
pub struct Inspection {
    pub from: Tiles,
    pub purpose: Purpose,
}
