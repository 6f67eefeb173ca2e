//! `warpmesh attention`.
