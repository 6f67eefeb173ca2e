//! `warpmesh synth`.
