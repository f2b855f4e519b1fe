//! The values that a type lists, such as the tags by which `z.discriminatedUnion` tells its options apart.

use hashbrown::{HashMap, HashSet};

use super::types::{Choice, Kind, Literal, TypeId, Types, Wrapper};
use crate::limits;

impl Types {
    /// Every value that the type takes, if it lists them. With a `key`, those of that field of each of its objects.
    pub fn listed_values(&self, id: TypeId, key: Option<&str>) -> Option<Vec<&Literal>> {
        let (mut values, mut pending, mut seen) = (Vec::new(), vec![(id, key)], HashSet::new());
        while let Some((id, key)) = pending.pop() {
            if !seen.insert((id, key)) {
                continue;
            }
            match (&self[id].kind, key) {
                (Kind::Object(object), Some(key)) => {
                    pending.push((object.fields.iter().find(|field| field.name == key)?.of, None));
                }
                (Kind::Listed { entries, .. }, None) => values.extend(entries.iter().map(|(_, value)| value)),
                (Kind::Null, None) => values.push(&Literal::Null),
                (Kind::Undefined, None) => {}
                (Kind::Union { options, .. }, _) => {
                    pending.extend(options.iter().rev().map(|&one| (one, key)))
                }
                (Kind::Wrapped(wrapper, inner), _) => {
                    values.extend(matches!(wrapper, Wrapper::Nullable).then_some(&Literal::Null));
                    pending.push((*inner, key));
                }
                (Kind::Pipe(from, _), _) => pending.push((*from, key)),
                _ => return None,
            }
        }
        Some(values)
    }

    /// Why Zod throws on a discriminated union of these options, if it is sure to. `work` counts the tags compared.
    pub fn fault_in_tags(&self, options: &[TypeId], key: &str, work: &mut usize) -> Option<String> {
        let mut owners = HashMap::new();
        for (number, &option) in (1..).zip(options) {
            if self.lacks_tag(option, key) {
                return Some(format!("its option {number} is no object with a literal under `{key}`"));
            }
            for tag in self.listed_values(option, Some(key)).unwrap_or_default() {
                *work += 1;
                let tag = tag.to_json().to_json();
                if *owners.entry(tag.clone()).or_insert(number) != number {
                    return Some(format!("two of its options have the tag {tag}"));
                }
            }
        }
        None
    }

    /// False where unread code could give it one.
    fn lacks_tag(&self, mut id: TypeId, key: &str) -> bool {
        let mut is_in_field = false;
        for _ in 0..limits::SOURCE_NESTING {
            id = match (&self[id].kind, is_in_field) {
                (Kind::Unread(_) | Kind::Union { choice: Choice::ByKey(_), .. }, _) => return false,
                (
                    Kind::Wrapped(Wrapper::Lazy | Wrapper::Getter | Wrapper::Readonly, inner)
                    | Kind::Pipe(inner, _),
                    _,
                )
                | (Kind::Wrapped(_, inner), true) => *inner,
                (Kind::Object(object), false) => {
                    let Some(field) = object.fields.iter().find(|field| field.name == key) else {
                        return object.gaps.is_empty();
                    };
                    is_in_field = true;
                    field.of
                }
                (Kind::Listed { .. } | Kind::Null | Kind::Undefined | Kind::Union { .. }, true) => {
                    return false;
                }
                _ => return true,
            };
        }
        false
    }
}
