//! Where a value stands in the search for rivals. What the schema and the names above it say about a place takes long to
//! work out, and matters only for the few values that look like a rival. So it is worked out when it is first asked for.

use std::cell::OnceCell;

use crate::read::answers::{Naming, is_from_person};
use crate::schema::{Compiled, NodeId, Rule};
use crate::text::json::{Kind, Value};

pub struct Place<'p> {
    /// The place of the container, and the step from there. Absent where a search starts.
    way: Option<(&'p Place<'p>, Step<'p>)>,
    naming: OnceCell<Naming>,
    /// The subschemas that may apply here.
    schemas: OnceCell<Vec<NodeId>>,
}

#[derive(Clone, Copy)]
enum Step<'v> {
    Member { object: Value<'v>, key: Value<'v> },
    Item,
}

impl<'p> Place<'p> {
    /// That of a value which is taken for the answer.
    pub fn of_answer(naming: Naming) -> Self {
        Place { way: None, naming: naming.into(), schemas: OnceCell::new() }
    }

    /// That of the JSON in a string, which no subschema describes.
    pub fn within_string(&self) -> Self {
        Place { way: None, naming: self.naming().into(), schemas: Vec::new().into() }
    }

    pub fn of_member(&'p self, object: Value<'p>, key: Value<'p>) -> Self {
        self.after(Step::Member { object, key })
    }

    /// One for all the items of a list.
    pub fn of_items(&'p self) -> Self {
        self.after(Step::Item)
    }

    fn after(&'p self, step: Step<'p>) -> Self {
        Place { way: Some((self, step)), naming: OnceCell::new(), schemas: OnceCell::new() }
    }

    /// What the names on the way here say.
    pub fn naming(&self) -> Naming {
        *self.naming.get_or_init(|| match self.way {
            Some((outer, Step::Member { object, key })) => {
                if is_from_person(object) {
                    return Naming::NotAnswer;
                }
                let name = key.string().unwrap_or_default();
                // OpenTelemetry's wire format lists a span's attributes as `{key, value}`.
                let listed_name = (name == b"value").then(|| object.get("key")?.string()).flatten();
                outer.naming().of_member(listed_name.unwrap_or(name))
            }
            Some((outer, Step::Item)) => outer.naming(),
            None => Naming::Neutral,
        })
    }

    /// Whether a subschema that may apply here says something about the members or the items of this container.
    pub fn is_described(&self, container: Value, schema: &Compiled) -> bool {
        let is_for_its_kind = |rule: &Rule| matches!(rule, Rule::Items(_)) == container.is(Kind::Array);
        let mut rules = self.schemas(schema).iter().flat_map(|&node| &schema[node].rules);
        rules.any(|rule| is_for_its_kind(rule) && schema.describes_inside(rule))
    }

    fn schemas(&self, schema: &Compiled) -> &[NodeId] {
        self.schemas.get_or_init(|| match self.way {
            Some((outer, Step::Member { key, .. })) => {
                schema.possibly_for_part(outer.schemas(schema), Some(key))
            }
            Some((outer, Step::Item)) => schema.possibly_for_part(outer.schemas(schema), None),
            None => schema.possibly_at_root(),
        })
    }
}
