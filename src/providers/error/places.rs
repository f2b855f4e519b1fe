//! The places in a paste that a provider's error leads to, each with its sentence.

use hashbrown::HashSet;

use crate::providers::hits::{Hit, range_of_schema};
use crate::providers::inventory::Site;
use crate::providers::sent::Sent;
use crate::text::json::{PathBudget, Range};

/// What a place has to do with the error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorRole {
    /// The error is about it.
    Blamed,
    /// The provider would refuse it next.
    Next,
}

pub struct ErrorPlace {
    pub role: ErrorRole,
    pub schema_path: String,
    /// What to underline in the pasted text.
    pub range: Range,
    /// Which of the paste's schemas, if it has several.
    pub tool: Option<String>,
    pub message: String,
}

/// The places found so far, each once.
#[derive(Default)]
pub struct ErrorPlaces {
    pub list: Vec<ErrorPlace>,
    seen: HashSet<String>,
    paths: PathBudget,
}

impl ErrorPlaces {
    pub fn add_site(&mut self, sent: &Sent, site: Site, advice: &str) {
        let range = sent.origin.locate(range_of_schema(site.schema()));
        self.add(ErrorRole::Blamed, sent, format!("#{}", site.pointer()), range, advice);
    }

    pub fn add_hit(&mut self, role: ErrorRole, sent: &Sent, hit: &Hit) {
        if self.paths.has_room() {
            self.add(role, sent, hit.schema_path(), sent.range_of(hit), &hit.message());
        }
    }

    fn add(&mut self, role: ErrorRole, sent: &Sent, schema_path: String, range: Range, advice: &str) {
        if !self.seen.insert(format!("{} {schema_path} {advice}", sent.index)) {
            return;
        }
        self.paths.take(schema_path.len());
        let tool = sent.label();
        let place = match (&tool, &*schema_path) {
            _ if sent.range_of_name().is_some_and(|name| name == range) => "a name".into(),
            (Some(tool), "#") => format!("the root of \"{tool}\""),
            (Some(tool), _) => format!("{schema_path} in \"{tool}\""),
            (None, "#") => "the schema's root".into(),
            (None, _) => schema_path.clone(),
        };
        let message = match role {
            ErrorRole::Next => format!("The provider would also refuse {place}. {advice}"),
            ErrorRole::Blamed => format!("The error is about {place}. {advice}"),
        };
        self.list.push(ErrorPlace { role, schema_path, range, tool, message });
    }
}
