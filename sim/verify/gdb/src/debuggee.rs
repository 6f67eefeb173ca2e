//! What a debugger needs of a run.

use warpmesh_machine::{Error, Finding, Machine, Outcome, Site};

/// A run that has yet to start. Its engines must count their jobs.
pub trait Debuggee {
    /// Its machine.
    fn machine(&mut self) -> &mut Machine;

    /// As [`Machine::run_until`].
    fn run_until(&mut self, pause: u64) -> Result<Option<Outcome>, Error>;

    /// A finding that an observer has just made, with the lanes and the instruction that drew it.
    fn take_finding(&mut self) -> Option<(Site, Finding)>;

    /// Tells the user something that the protocol cannot carry.
    fn note(&mut self, text: &str);
}
