//! The folder that `warpmesh infer --emit` writes.

use std::path::PathBuf;

use super::Network;
use crate::Result;

impl Network {
    /// The network as C for a scalar processor, with the operator library and the unit's driver: each file beside its
    /// path. It gives the same bytes as [`Self::run`] does with the default [`Self::options`].
    pub fn emit(&self) -> Result<Vec<(PathBuf, String)>> {
        let files = warpmesh_graph::standalone(&self.graph, &self.config)?;
        let driver = crate::export(&self.config, None)?.into_iter().filter(|it| it.0.starts_with("driver"));
        Ok(files.into_iter().map(|(name, text)| (name.into(), text)).chain(driver).collect())
    }
}
