//! `misfit._native`, the extension module. It moves texts, keeps time, and decides nothing. The package around it, in
//! `misfit/`, is what users import.

mod batch;
mod matcher;
mod results;
mod schema;
mod supervisor;
mod text;
mod validator;

use pyo3::pymodule;

#[cfg(panic = "abort")]
compile_error!(
    "A call is stopped by unwinding, and a panic must not end the interpreter. Build with panic = \"unwind\"."
);

#[pymodule]
mod _native {
    use misfit::batch::{Layout, Summary};
    use pyo3::exceptions::PyTypeError;
    use pyo3::prelude::*;
    use pyo3::types::PyBytes;

    #[pymodule_export]
    use crate::matcher::serve_matches;
    #[pymodule_export]
    use crate::results::Finished;
    #[pymodule_export]
    use crate::schema::Compiled;
    #[pymodule_export]
    use crate::supervisor::InternalError;
    use crate::supervisor::{self, Supervisor};
    use crate::text::Borrowed;

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        misfit::host::install(&Supervisor);
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("RECORD_MARK", PyBytes::new(module.py(), &[Layout::RECORD_MARK]))
    }

    /// Makes one of the core's calls that needs no schema. The call and its result are JSON.
    #[pyfunction]
    fn call(py: Python, call: &Bound<PyAny>) -> PyResult<String> {
        let call = Borrowed::new(call)?;
        let call = call.to_str();
        supervisor::run(py, None, || misfit::call(&call, None, "".into()))?
            .map_err(|mistake| PyTypeError::new_err(mistake.to_string()))
    }

    /// A batch's summary, given as JSON, as tables for a notebook.
    #[pyfunction]
    fn batch_html(py: Python, summary: &str, name: &Bound<PyAny>) -> PyResult<String> {
        let name = Borrowed::new(name)?;
        let name = name.to_str();
        supervisor::run(py, None, || serde_json::from_str(summary).map(|read: Summary| read.to_html(&name)))?
            .map_err(|error| PyTypeError::new_err(error.to_string()))
    }

    /// No input is known to make the core panic, so the test of what then happens calls this.
    #[pyfunction]
    fn panic(py: Python, message: &str) -> PyResult<()> {
        Ok(supervisor::run(py, None, || panic!("{message}"))?)
    }
}
