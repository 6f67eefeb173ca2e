//! The sequential reference model of the warpmesh matrix unit.
