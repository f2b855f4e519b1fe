//! The remedy for a tool that takes no arguments, and does not say so with `properties`.

use super::Rewriter;
use crate::providers::ChangeEffect::Keeps;
use crate::text::tree::Json;

impl<'a> Rewriter<'a> {
    pub(super) fn add_properties(&mut self, schema: &mut Json<'a>) {
        schema.set("properties", Json::object());
        self.record(Keeps, r#"Added "properties": {}."#);
    }
}
