//! The library's errors, as the exceptions of `warpmesh/errors.py`.

use std::error::Error as _;

use pyo3::prelude::*;
use warpmesh::{Error, sw};

pyo3::import_exception!(warpmesh.errors, CompileError);
pyo3::import_exception!(warpmesh.errors, InputError);
pyo3::import_exception!(warpmesh.errors, RefusedError);
pyo3::import_exception!(warpmesh.errors, ToolError);
pyo3::import_exception!(warpmesh.errors, UnitError);

/// The exception for `error`, with all its causes in the message.
pub fn exception(error: Error) -> PyErr {
    let causes = std::iter::successors(error.source(), |&it| it.source());
    let message = causes.fold(error.to_string(), |message, cause| format!("{message}: {cause}"));
    match error {
        Error::Refused(refusal) => RefusedError::new_err((message, format!("{:?}", refusal.cause), refusal.index)),
        Error::CycleLimit(_) | Error::Diverged { .. } | Error::Stopped => UnitError::new_err(message),
        Error::Compile(sw::Error::Compile { .. } | sw::Error::Link { .. }) => CompileError::new_err(message),
        Error::Compile(sw::Error::Tools(_)) | Error::Rtl(_) | Error::Tools(_) | Error::Io(_) => {
            ToolError::new_err(message)
        }
        _ => InputError::new_err(message),
    }
}

/// The exception for bad input.
pub fn bad_input(message: String) -> PyErr {
    InputError::new_err(message)
}
