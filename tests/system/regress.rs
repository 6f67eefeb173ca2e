//! `warpmesh regress`.
