//! Which library a schema most likely came from.

use super::{GateName, Subject};

pub fn likely_gate(subject: Subject) -> Option<GateName> {
    subject.found_at?.ends_with(".outputSchema").then_some(GateName::Mcp)
}
