//! The base of `misfit.Schema`. It has the two calls whose speed matters most, and the means for the others.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use misfit::{Checked, Options, Schema, Text, Verdict};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use crate::batch::Batch;
use crate::results::{self, Kept};
use crate::supervisor::{self, Interruption};
use crate::text::{Borrowed, text_of};
use crate::validator;

#[pyclass(frozen, subclass, module = "misfit._native")]
pub struct Compiled {
    pub schema: Schema,
    /// The `SchemaSource` of `misfit/_methods.py`, which each report keeps in order to print itself.
    #[pyo3(get, name = "_source")]
    source: Py<PyAny>,
    timeout: Option<Duration>,
    has_validator: bool,
    /// The size of the schema, until a first call has compiled it.
    bytes_to_compile: AtomicUsize,
}

#[pymethods]
impl Compiled {
    /// `validate` runs the class that the schema came from.
    #[new]
    fn new(source: &Bound<PyAny>, timeout: Option<f64>, validate: Option<Py<PyAny>>) -> PyResult<Self> {
        let (_name, schema, options): (Bound<PyAny>, Bound<PyAny>, Option<Bound<PyAny>>) =
            source.extract()?;
        let mut read = match &options {
            Some(json) => Options::from_json(&Borrowed::new(json)?.to_str())
                .map_err(|mistake| PyTypeError::new_err(mistake.to_string()))?,
            None => Options::default(),
        };
        read.validator = validate.map(validator::from_function);
        // A timeout too large for the clock is as good as none.
        let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let text = Borrowed::new(&schema)?;
        let bytes = text.size() + read.documents.values().map(String::len).sum::<usize>();
        Ok(Compiled {
            // Reading a schema runs no pattern and is bounded by its size, so it has no deadline.
            schema: supervisor::run_sized(schema.py(), None, bytes, || {
                Schema::new(text.text(), read.clone())
            })?,
            source: source.clone().unbind(),
            timeout,
            has_validator: read.validator.is_some(),
            bytes_to_compile: bytes.into(),
        })
    }

    /// Whether the answer passes, and every violation. It is an SDK's response, a dict, a list, text or bytes.
    fn check<'py>(this: &Bound<'py, Self>, answer: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, compiled, answer) = (this.py(), this.get(), text_of(answer)?);
        let kept = match compiled.run(&answer, |text| compiled.schema.check_briefly(text))? {
            Ok(Checked::UsualPass(checked_nodes)) => Kept::UsualPass(this.clone().unbind(), checked_nodes),
            Ok(Checked::Other(report)) => Kept::Report(report),
            Err(Interruption::Stopped(stoppage)) => {
                Kept::Report(Box::new(supervisor::run(py, None, || compiled.schema.stopped(&stoppage))?))
            }
            Err(other) => return Err(other.into()),
        };
        kept.into_result(py, (&compiled.source, answer))
    }

    /// Ajv's answer on this very text, which is the fastest check. It opens no wrapper, and a class has no say.
    fn verdict<'py>(&self, answer: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let verdict = match self.run(&text_of(answer)?, |text| self.schema.verdict(text))? {
            Err(Interruption::Stopped(stoppage)) => Verdict::None { message: stoppage.to_string() },
            finished => finished?,
        };
        results::verdict(answer.py(), verdict)
    }

    /// Makes any of the core's calls. The call and its result are JSON.
    #[pyo3(name = "_call_core")]
    fn call(&self, call: &Bound<PyAny>, text: &Bound<PyAny>) -> PyResult<String> {
        let (py, call, text) = (call.py(), Borrowed::new(call)?, self.borrow_answer(text)?);
        supervisor::run(py, self.timeout, || misfit::call(&call.to_str(), Some(&self.schema), text.text()))?
            .map_err(|mistake| PyTypeError::new_err(mistake.to_string()))
    }

    /// Checks a log that arrives in pieces of bytes. The summary, and what the callbacks are given, is JSON.
    #[pyo3(name = "_run_batch")]
    fn batch(
        &self,
        py: Python,
        pieces: Py<PyIterator>,
        on_progress: Option<Py<PyAny>>,
        on_failures: Option<Py<PyAny>>,
    ) -> PyResult<String> {
        let Compiled { ref schema, timeout, has_validator, .. } = *self;
        let batch = Batch { schema, timeout, has_validator, on_progress, on_failures };
        supervisor::run(py, None, || batch.run(pieces))?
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
