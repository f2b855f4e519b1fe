//! The files that the user supplied, through the option `documents`, for the code's imports.

use std::collections::BTreeMap;

use super::check_size;

#[derive(Clone, Copy)]
pub struct Files<'f>(&'f BTreeMap<String, String>);

const EXTENSIONS: [&str; 8] = ["py", "pyi", "ts", "tsx", "mts", "js", "jsx", "mjs"];

impl<'f> Files<'f> {
    pub(super) fn new(documents: &'f BTreeMap<String, String>) -> Self {
        Files(documents)
    }

    /// The name and the code of the file at a path such as `shop/places.py` or `./places`. Extensions do not matter,
    /// and either path may have more folders in front. A file that is past the limits is not found.
    pub fn find(self, path: &str) -> Option<(&'f str, &'f str)> {
        let wanted = module_path(path);
        let ends_with =
            |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
        let exact = self.0.iter().find(|(name, _)| module_path(name) == wanted);
        let (name, code) = exact.or_else(|| {
            self.0.iter().find(|(name, _)| {
                ends_with(module_path(name), wanted) || ends_with(wanted, module_path(name))
            })
        })?;
        check_size(code).ok()?;
        Some((name, code.trim_start_matches('\u{FEFF}')))
    }
}

/// `./shop/index.ts` and `shop/__init__.py` are both `shop`.
fn module_path(path: &str) -> &str {
    let path = path.trim_start_matches(['.', '/']);
    let stem =
        path.rsplit_once('.').filter(|(_, end)| EXTENSIONS.contains(end)).map_or(path, |(stem, _)| stem);
    stem.strip_suffix("/index").or(stem.strip_suffix("/__init__")).unwrap_or(stem)
}
