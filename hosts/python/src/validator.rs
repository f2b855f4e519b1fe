//! Lets the core run the caller's Pydantic class, through the function that `misfit/_pydantic.py` makes of it.

use misfit::host::Host;
use misfit::validator::{Step, Validation, ValidationError, Validator};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use crate::supervisor::{Interruption, Supervisor, interrupt};

pub fn from_function(validate: Py<PyAny>) -> Validator {
    Validator::new(move |json, most_errors| {
        // A class that is running cannot be stopped. But none is started after the deadline.
        Supervisor.pulse();
        Python::attach(|py| read_reply(&validate.bind(py).call1((json, most_errors))?))
            .unwrap_or_else(|error| interrupt(Interruption::Raised(error)))
    })
}

fn read_reply(reply: &Bound<PyAny>) -> PyResult<Validation> {
    if let Ok(has_filled_a_field) = reply.cast::<PyBool>() {
        return Ok(Validation::Accepted { has_filled_a_field: has_filled_a_field.is_true() });
    }
    if reply.is_instance_of::<PyString>() {
        return Ok(Validation::Crashed(words_of(reply)?));
    }
    reply.try_iter()?.map(|error| read_error(&error?)).collect::<PyResult<_>>().map(Validation::Refused)
}

fn read_error(error: &Bound<PyAny>) -> PyResult<ValidationError> {
    let (location, code, message, is_about_object): (Vec<Bound<PyAny>>, Bound<PyAny>, Bound<PyAny>, bool) =
        error.extract()?;
    let step =
        |step: &Bound<PyAny>| step.extract().map(Step::Index).or_else(|_| words_of(step).map(Step::Name));
    Ok(ValidationError {
        location: location.iter().map(step).collect::<PyResult<_>>()?,
        code: words_of(&code)?,
        message: words_of(&message)?,
        is_about_object,
    })
}

fn words_of(object: &Bound<PyAny>) -> PyResult<String> {
    Ok(object.str()?.to_string_lossy().into_owned())
}
