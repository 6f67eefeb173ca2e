//! Runs a stream on the Verilated unit, with every check switched on.

pub(crate) mod timeline;
mod waits;

use warpmesh_cosim::{Error, Library, Options};
use warpmesh_lockstep::Lockstep;
use warpmesh_model::Model;

use self::waits::check_waits;
use crate::run::compare_on;
use crate::run::script::{ReadBack, Script};
use crate::run::subject::Subject;
use crate::{Failure, Outcome, Stream, coverage};

/// One stream in this many meets a memory that never stalls, so that the unit also runs at full speed.
pub(crate) const ORDERLY_EVERY: u64 = 4;

/// Runs `stream` in lockstep on `library`, which is the stream's configuration built with
/// [`Builder::probed`](warpmesh_cosim::Builder::probed). The outer error is a failure to start the simulation.
///
/// The stream's seed chooses the stalls and the initial state, whatever `options` say of those.
pub fn check(library: &Library, stream: &Stream, mut options: Options) -> Result<Result<Outcome, Failure>, Error> {
    let seed = stream.data.seed;
    options.stalls = Some(seed).filter(|seed| seed % ORDERLY_EVERY != 0);
    (options.random_state, options.monitor) = (Some(seed), true);
    let mut hardware = Lockstep::start(library, &stream.config, &options)?;
    hardware.keep_history();
    let (config, mut model) = (&stream.config, Model::new(&stream.config));
    Ok(Script::new(stream, ReadBack::Sample).and_then(|script| {
        let [_, outcome] =
            compare_on(&script, Subject::Reference(&mut model, config), Subject::Hardware(&mut hardware))?;
        hardware.history().iter().try_for_each(|epoch| check_waits(config, epoch))?;
        let hits = coverage::hits(config, hardware.history(), outcome.start..outcome.start + outcome.cycles);
        Ok(Outcome { hits, ..outcome })
    }))
}

/// Refuses a stream that is not a correct program, as [`check`] would, without any hardware.
pub fn validate(stream: &Stream) -> Result<(), Failure> {
    Script::new(stream, ReadBack::Sample).map(drop)
}
