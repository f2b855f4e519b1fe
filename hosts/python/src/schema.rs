//! A compiled schema, and results that stay in Rust until Python reads more of them than their outcome.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use misfit::{Checked, Options, Outcome, Report, Schema, Text, Verdict};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyString};

use crate::batch::Batch;
use crate::supervisor::{self, Interruption};
use crate::text::Borrowed;
use crate::validator;

#[pyclass(frozen, module = "misfit._native")]
pub struct Compiled {
    schema: Schema,
    timeout: Option<Duration>,
    has_validator: bool,
    /// The size of the schema, until a first call has compiled it.
    bytes_to_compile: AtomicUsize,
}

#[pymethods]
impl Compiled {
    /// The options are JSON. `validate` runs the class that the schema came from.
    #[new]
    fn new(
        schema: &Bound<PyAny>,
        options: Option<&Bound<PyAny>>,
        timeout: Option<f64>,
        validate: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let mut read = match options {
            Some(json) => Options::from_json(&Borrowed::new(json)?.to_str())
                .map_err(|mistake| PyTypeError::new_err(mistake.to_string()))?,
            None => Options::default(),
        };
        read.validator = validate.map(validator::from_function);
        // A timeout too large for the clock is as good as none.
        let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let text = Borrowed::new(schema)?;
        let bytes = text.size() + read.documents.values().map(String::len).sum::<usize>();
        Ok(Compiled {
            // Reading a schema runs no pattern and is bounded by its size, so it has no deadline.
            schema: supervisor::run_sized(schema.py(), None, bytes, || {
                Schema::new(text.text(), read.clone())
            })?,
            timeout,
            has_validator: read.validator.is_some(),
            bytes_to_compile: bytes.into(),
        })
    }

    fn check(this: &Bound<Self>, answer: &Bound<PyAny>) -> PyResult<Finished> {
        let (compiled, schema) = (this.get(), &this.get().schema);
        Ok(Finished(match compiled.run(answer, |text| schema.check_briefly(text))? {
            Ok(Checked::UsualPass(checked_nodes)) => Kept::UsualPass(this.clone().unbind(), checked_nodes),
            Ok(Checked::Other(report)) => Kept::Report(report),
            Err(Interruption::Stopped(stoppage)) => {
                Kept::Report(Box::new(supervisor::run(this.py(), None, || schema.stopped(&stoppage))?))
            }
            Err(other) => return Err(other.into()),
        }))
    }

    /// Nothing if the answer is accepted, since that verdict is always the same.
    fn verdict(&self, answer: &Bound<PyAny>) -> PyResult<Option<Finished>> {
        let verdict = match self.run(answer, |text| self.schema.verdict(text))? {
            Ok(Verdict::Accepted) => return Ok(None),
            Err(Interruption::Stopped(stoppage)) => Verdict::None { message: stoppage.to_string() },
            finished => finished?,
        };
        Ok(Some(Finished(Kept::Verdict(verdict))))
    }

    /// Makes any of the core's calls. The call and its result are JSON.
    fn call(&self, call: &Bound<PyAny>, text: &Bound<PyAny>) -> PyResult<String> {
        let (py, call, text) = (call.py(), Borrowed::new(call)?, self.borrow_answer(text)?);
        supervisor::run(py, self.timeout, || misfit::call(&call.to_str(), Some(&self.schema), text.text()))?
            .map_err(|mistake| PyTypeError::new_err(mistake.to_string()))
    }

    /// Checks a log that arrives in pieces of bytes. The summary, and what the callbacks are given, is JSON.
    fn batch(
        &self,
        py: Python,
        pieces: Py<PyIterator>,
        on_progress: Option<Py<PyAny>>,
        on_failures: Option<Py<PyAny>>,
    ) -> PyResult<String> {
        let Compiled { ref schema, timeout, has_validator, .. } = *self;
        let batch = Batch { schema, timeout, has_validator, on_progress, on_failures };
        supervisor::detached(py, || batch.run(pieces))
    }
}

impl Compiled {
    fn borrow_answer<'o>(&self, answer: &'o Bound<PyAny>) -> PyResult<Borrowed<'o>> {
        if self.has_validator { Borrowed::exactly(answer) } else { Borrowed::new(answer) }
    }

    #[inline]
    fn run<T: Send>(
        &self,
        answer: &Bound<PyAny>,
        work: impl Fn(Text) -> T + Sync,
    ) -> PyResult<Result<T, Interruption>> {
        let (py, answer) = (answer.py(), self.borrow_answer(answer)?);
        let work = || work(answer.text());
        // The caller's validators may have side effects, so a check that runs them is never begun twice.
        if self.has_validator {
            return Ok(supervisor::run(py, self.timeout, work));
        }
        let bytes = answer.size() + self.bytes_to_compile.load(Relaxed);
        self.bytes_to_compile.store(0, Relaxed);
        Ok(supervisor::run_sized(py, self.timeout, bytes, work))
    }
}

/// A report or a verdict.
#[pyclass(frozen, module = "misfit._native")]
pub struct Finished(Kept);

enum Kept {
    /// See [`Checked::UsualPass`].
    UsualPass(Py<Compiled>, u64),
    Report(Box<Report>),
    Verdict(Verdict),
}

#[pymethods]
impl Finished {
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> &Bound<'py, PyString> {
        match &self.0 {
            Kept::UsualPass(..) => intern!(py, "passed"),
            Kept::Report(report) => match report.outcome {
                Outcome::Passed => intern!(py, "passed"),
                Outcome::Unchecked => intern!(py, "unchecked"),
                Outcome::Failed => intern!(py, "failed"),
            },
            Kept::Verdict(Verdict::Accepted) => intern!(py, "accepted"),
            Kept::Verdict(Verdict::Refused { .. }) => intern!(py, "refused"),
            Kept::Verdict(Verdict::SchemaRefused { .. }) => intern!(py, "schema-refused"),
            Kept::Verdict(Verdict::None { .. }) => intern!(py, "none"),
        }
    }

    fn to_json(&self) -> String {
        match &self.0 {
            Kept::UsualPass(compiled, checked_nodes) => {
                to_json(&compiled.get().schema.usual_pass(*checked_nodes))
            }
            Kept::Report(report) => to_json(report),
            Kept::Verdict(verdict) => to_json(verdict),
        }
    }
}

pub fn to_json(result: &impl serde::Serialize) -> String {
    serde_json::to_string(result).expect("results have only strings as keys")
}
