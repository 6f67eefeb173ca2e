//! The bundled attention kernel, with a check of its result.
