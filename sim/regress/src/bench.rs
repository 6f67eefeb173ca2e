//! Runs a stream on the Verilated unit, with every check switched on.

use warpmesh_cosim::{Error, Library, Options};
use warpmesh_lockstep::Lockstep;
use warpmesh_model::Model;

use crate::run::compare_script;
use crate::script::{ReadBack, Script};
use crate::{Failure, Outcome, Stream};

/// One stream in this many meets a memory that never stalls, so that the unit also runs at full speed.
const ORDERLY_EVERY: u64 = 4;

/// Runs `stream` in lockstep on `library`, which is the stream's configuration built with
/// [`Builder::probed`](warpmesh_cosim::Builder::probed). The outer error is a failure to start the simulation.
///
/// The stream's seed chooses the stalls and the initial state, whatever `options` say of those.
pub fn check(library: &Library, stream: &Stream, mut options: Options) -> Result<Result<Outcome, Failure>, Error> {
    let seed = stream.data.seed;
    options.stalls = Some(seed).filter(|seed| seed % ORDERLY_EVERY != 0);
    (options.random_state, options.monitor) = (Some(seed), true);
    let mut hardware = Lockstep::start(library, &stream.config, &options)?;
    let mut compare = |script| compare_script(&script, &mut Model::new(&stream.config), &mut hardware);
    Ok(Script::new(stream, ReadBack::Sample).and_then(&mut compare).map(|[_, rtl]| rtl))
}
