//! The cores' warp instructions, as Vortex numbers them. They are R-type in custom-0, but for `cmov`.

constants! {
    /// The major opcode of the warp instructions, [`super::mma`] and [those of work-groups](super::launch::funct).
    CUSTOM0 = 0x0B;
    /// That of `cmov`, which is R4-type.
    CUSTOM1 = 0x2B;
    /// Unused.
    CUSTOM2 = 0x5B;
    /// That of the RV64 hart's RoCC instructions.
    CUSTOM3 = 0x7B;
}

/// The `funct3` of `cmov`.
pub const CMOV_FUNCT3: u32 = 1;

/// The `funct3` of each instruction that changes which lanes and warps run.
pub mod control {
    /// The `funct7` of them all.
    pub const FUNCT7: u32 = 0;

    constants! {
        /// Sets the warp's enabled lanes.
        TMC = 0;
        /// Starts warps.
        WSPAWN = 1;
        /// Marks a branch that may diverge.
        SPLIT = 2;
        /// Marks where it ends.
        JOIN = 3;
        /// Waits for other warps.
        BARRIER = 4;
        /// Keeps the lanes whose condition holds.
        PRED = 5;
    }
}

/// The `funct3` of each instruction that passes values between lanes.
pub mod collective {
    /// The `funct7` of them all.
    pub const FUNCT7: u32 = 1;

    constants! {
        /// Whether every lane's predicate holds.
        VOTE_ALL = 0;
        /// Whether any lane's does.
        VOTE_ANY = 1;
        /// Whether all lanes' agree.
        VOTE_UNI = 2;
        /// The mask of the lanes whose predicate holds.
        VOTE_BALLOT = 3;
        /// The value of a lower lane.
        SHFL_UP = 4;
        /// The value of a higher lane.
        SHFL_DOWN = 5;
        /// The value of the lane whose number differs in the given bits.
        SHFL_BFLY = 6;
        /// The value of the given lane.
        SHFL_IDX = 7;
    }
}
