//! Reports and verdicts stay in Rust until Python reads more of them than their outcome.

use misfit::{Outcome, Report, Verdict};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};

use crate::schema::Compiled;

/// The `_source` of a result that has not been read yet.
#[pyclass(frozen, module = "misfit._native")]
pub struct Finished(Kept);

pub enum Kept {
    /// See [`misfit::Checked::UsualPass`].
    UsualPass(Py<Compiled>, u64),
    Report(Box<Report>),
    Verdict(Box<Verdict>),
}

#[pymethods]
impl Finished {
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

impl Kept {
    /// An instance of `misfit.Report` or `misfit.Verdict`. This does what `Result._of` does, without the cost of a
    /// call into Python, which would be a tenth of a typical check.
    pub fn into_result<'py>(
        self,
        py: Python<'py>,
        context: impl IntoPyObject<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        static REPORT: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        static VERDICT: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let result = match self {
            Kept::Verdict(_) => VERDICT.import(py, "misfit.types", "Verdict"),
            _ => REPORT.import(py, "misfit.types", "Report"),
        }?
        .call0()?;
        result.setattr(intern!(py, "outcome"), self.outcome(py))?;
        result.setattr(intern!(py, "_source"), Finished(self))?;
        result.setattr(intern!(py, "_context"), context)?;
        Ok(result)
    }

    fn outcome<'py>(&self, py: Python<'py>) -> &Bound<'py, PyString> {
        match self {
            Kept::UsualPass(..) => intern!(py, "passed"),
            Kept::Report(report) => match report.outcome {
                Outcome::Passed => intern!(py, "passed"),
                Outcome::Unchecked => intern!(py, "unchecked"),
                Outcome::Failed => intern!(py, "failed"),
            },
            Kept::Verdict(verdict) => match **verdict {
                Verdict::Accepted => intern!(py, "accepted"),
                Verdict::Refused { .. } => intern!(py, "refused"),
                Verdict::SchemaRefused { .. } => intern!(py, "schema-refused"),
                Verdict::None { .. } => intern!(py, "none"),
            },
        }
    }
}

pub fn verdict(py: Python<'_>, verdict: Verdict) -> PyResult<Bound<'_, PyAny>> {
    // Every accepted answer has the same verdict, so they share one object.
    static ACCEPTED: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let build = |verdict| Kept::Verdict(Box::new(verdict)).into_result(py, py.None());
    match verdict {
        Verdict::Accepted => {
            Ok(ACCEPTED.get_or_try_init(py, || build(Verdict::Accepted).map(Bound::unbind))?.bind(py).clone())
        }
        other => build(other),
    }
}

pub fn to_json(result: &impl serde::Serialize) -> String {
    serde_json::to_string(result).expect("results have only strings as keys")
}
