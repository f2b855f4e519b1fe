//! Python's `str` and `bytes` as the core's texts. Neither is copied.

use std::borrow::Cow;

use misfit::Text;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyString};

/// The answer itself if it is a string or bytes. Anything else is for `misfit/_texts.py` to turn into text.
#[inline]
pub fn text_of<'py>(answer: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    static TEXT_OF: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if answer.is_exact_instance_of::<PyString>() || answer.is_exact_instance_of::<PyBytes>() {
        return Ok(answer.clone());
    }
    TEXT_OF.import(answer.py(), "misfit._texts", "text_of")?.call1((answer,))
}

/// Both types are immutable, so they can be read while other threads run.
pub enum Borrowed<'o> {
    Str(Cow<'o, str>),
    Bytes(Cow<'o, [u8]>),
}

impl<'o> Borrowed<'o> {
    /// A lone surrogate reads as U+FFFD, as it does in JavaScript. Each is one code point, so spans still fit.
    #[inline]
    pub fn new(object: &'o Bound<PyAny>) -> PyResult<Self> {
        // Under the stable ABI, asking for the exact type costs no call.
        if let Ok(string) = object.cast_exact::<PyString>()
            && let Ok(text) = string.to_str()
        {
            return Ok(Borrowed::Str(text.into()));
        }
        Borrowed::mended(object)
    }

    fn mended(object: &'o Bound<PyAny>) -> PyResult<Self> {
        let text = Borrowed::exactly(object)?;
        let Borrowed::Bytes(Cow::Owned(mut bytes)) = text else { return Ok(text) };
        for start in 0..bytes.len() {
            if let [0xED, 0xA0..=0xBF, ..] = bytes[start..] {
                bytes[start..start + 3].copy_from_slice("\u{FFFD}".as_bytes());
            }
        }
        Ok(Borrowed::Str(String::from_utf8_lossy(&bytes).into_owned().into()))
    }

    /// A string with a lone surrogate becomes bytes that are not UTF-8, which the core reports. Pydantic refuses such
    /// a string, so a class must not be given a mended copy.
    pub fn exactly(object: &'o Bound<PyAny>) -> PyResult<Self> {
        let Ok(string) = object.cast::<PyString>() else {
            return Ok(Borrowed::Bytes(object.cast::<PyBytes>()?.as_bytes().into()));
        };
        match string.to_str() {
            Ok(text) => Ok(Borrowed::Str(text.into())),
            Err(_) => {
                let encoded = string.call_method1("encode", ("utf-8", "surrogatepass"))?;
                Ok(Borrowed::Bytes(encoded.cast::<PyBytes>()?.as_bytes().to_vec().into()))
            }
        }
    }

    pub fn text(&self) -> Text<'_> {
        match self {
            Borrowed::Str(text) => Text::Str(text),
            Borrowed::Bytes(bytes) => Text::Bytes(bytes),
        }
    }

    pub fn to_str(&self) -> Cow<'_, str> {
        match self {
            Borrowed::Str(text) => Cow::Borrowed(text),
            Borrowed::Bytes(bytes) => String::from_utf8_lossy(bytes),
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Borrowed::Str(text) => text.len(),
            Borrowed::Bytes(bytes) => bytes.len(),
        }
    }
}
