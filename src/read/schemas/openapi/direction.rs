//! Before 3.1, a required property that is `readOnly` is not due in a request, and one that is `writeOnly` is not
//! due in a response. From 3.1 on, the two only describe.

use super::references::References;
use crate::schema::Keyword;
use crate::text::json::Value;

/// How many schemas one search may look at. References can form loops.
const VISITS: usize = 64;

#[derive(Clone, Copy)]
pub enum Direction {
    Request,
    Response,
}

impl Direction {
    /// The keyword that marks a property as not for this direction.
    pub fn mark(self) -> &'static str {
        match self {
            Direction::Request => "readOnly",
            Direction::Response => "writeOnly",
        }
    }

    fn is_marked(self, schema: Value) -> bool {
        schema.get(self.mark()).and_then(Value::boolean) == Some(true)
    }

    /// Whether the schema marks this property as only for the other direction.
    pub fn excuses<'a>(self, schema: Value<'a>, name: &str, references: &mut References<'a>) -> bool {
        parts_of(schema, references).into_iter().any(|part| {
            references.property(part, name).is_some_and(|property| {
                parts_of(property, references).into_iter().any(|part| self.is_marked(part))
            })
        })
    }

    /// Whether a property with the mark is in this schema or near it, so that the direction may matter.
    pub fn bears_on<'a>(self, schema: Value<'a>, references: &mut References<'a>) -> bool {
        let mut found = vec![schema];
        for visit in 0..VISITS {
            let Some(&schema) = found.get(visit) else { break };
            if self.is_marked(schema) {
                return true;
            }
            found.extend(references.target_of(schema));
            for member in schema.members() {
                if let Some(keyword) = Keyword::named(member.name()) {
                    keyword.shape().each_subschema(member.value, |inner| found.push(inner));
                }
            }
        }
        false
    }
}

/// The schema and those that apply with it, through `$ref` and `allOf`.
fn parts_of<'a>(schema: Value<'a>, references: &mut References<'a>) -> Vec<Value<'a>> {
    let mut parts = vec![schema];
    for visit in 0..VISITS {
        let Some(&part) = parts.get(visit) else { break };
        parts.extend(references.target_of(part));
        parts.extend(part.get("allOf").into_iter().flat_map(Value::items).take(VISITS));
    }
    parts.truncate(VISITS);
    parts
}
