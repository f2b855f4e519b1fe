//! Paths are not carried through a walk. They are found afterwards, for the few values that fail.

use std::borrow::Cow;
use std::fmt::Write;

use hashbrown::HashMap;

use super::{Kind, Member, Value, ValueId, wtf8};

/// Wider containers get an index of their children, so that many lookups stay linear.
const NARROW: usize = 64;
/// Reserved for each step of a path that is being written.
const USUAL_STEP_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub enum PathStep<'a> {
    Member(Member<'a>),
    Item(usize, Value<'a>),
}

impl<'a> PathStep<'a> {
    pub fn value(self) -> Value<'a> {
        match self {
            PathStep::Member(member) => member.value,
            PathStep::Item(_, item) => item,
        }
    }

    fn all_from(container: Value<'a>) -> impl Iterator<Item = PathStep<'a>> {
        let items = container.items().enumerate().map(|(index, item)| PathStep::Item(index, item));
        items.chain(container.members().map(PathStep::Member))
    }
}

/// The way from a root to a value within it.
pub struct Path<'a>(pub Vec<PathStep<'a>>);

/// Finds paths, and keeps an index of each wide container that it has been through.
#[derive(Default)]
pub struct Paths {
    /// Where each child starts.
    wide: HashMap<ValueId, Vec<u32>>,
    /// Where each named value starts.
    named: HashMap<ValueId, HashMap<Vec<u8>, u32>>,
}

impl Paths {
    /// The way from `root` to a value within it. For a key, the way to its member.
    pub fn find<'a>(&mut self, root: Value<'a>, target: Value<'a>) -> Path<'a> {
        let mut steps = Vec::new();
        let mut here = root;
        while here.index < target.index
            && let Some(step) = self.step_towards(here, target)
        {
            steps.push(step);
            here = step.value();
        }
        Path(steps)
    }

    /// The child that one token of a pointer names.
    pub fn child<'a>(&mut self, container: Value<'a>, token: &str) -> Option<Value<'a>> {
        if container.is(Kind::Array) {
            let place = token.parse().ok().filter(|place: &usize| place.to_string() == token)?;
            return self.starts(container).get(place).map(|&start| container.document.value(start));
        }
        if container.len() <= NARROW {
            return container.get(token);
        }
        let names = self.named.entry(container.id()).or_insert_with(|| {
            container.members().map(|member| (member.name().to_vec(), member.value.index)).collect()
        });
        names.get(token.as_bytes()).map(|&start| container.document.value(start))
    }

    fn starts(&mut self, container: Value) -> &[u32] {
        self.wide.entry(container.id()).or_insert_with(|| {
            let keys = container.members().map(|member| member.key);
            container.items().chain(keys).map(Value::index).collect()
        })
    }

    fn step_towards<'a>(&mut self, container: Value<'a>, target: Value<'a>) -> Option<PathStep<'a>> {
        if container.len() <= NARROW {
            return PathStep::all_from(container).find(|step| target.index < step.value().after());
        }
        let starts = self.starts(container);
        let place = starts.partition_point(|&start| start <= target.index).checked_sub(1)?;
        let first = container.document.value(starts[place]);
        Some(match container.kind() {
            Kind::Array => PathStep::Item(place, first),
            _ => PathStep::Member(Member { key: first, value: container.document.value(first.after()) }),
        })
    }
}

impl<'a> Path<'a> {
    pub fn keys(&self) -> impl Iterator<Item = Value<'a>> {
        self.0
            .iter()
            .filter_map(|step| if let PathStep::Member(member) = step { Some(member.key) } else { None })
    }

    /// As RFC 6901: `/lines/1/qty`.
    pub fn pointer(&self) -> String {
        let mut pointer = String::with_capacity(USUAL_STEP_BYTES * self.0.len());
        for step in &self.0 {
            pointer.push('/');
            match step {
                PathStep::Member(member) => pointer.push_str(&pointer_segment(&member.key.to_text())),
                PathStep::Item(index, _) => _ = write!(pointer, "{index}"),
            }
        }
        pointer
    }

    /// As `$.lines[*].qty`, in about so many bytes at most.
    pub fn for_any_item(&self, most_bytes: usize) -> String {
        let mut path = String::from("$");
        for step in &self.0 {
            match step {
                PathStep::Item(..) => path.push_str("[*]"),
                PathStep::Member(member) => {
                    let name = member.key.to_text();
                    push_name(&mut path, name[..name.floor_char_boundary(most_bytes)].as_bytes());
                }
            }
            if path.len() > most_bytes {
                path.truncate(path.floor_char_boundary(most_bytes));
                return path + "…";
            }
        }
        path
    }

    /// As RFC 9535: `$.lines[1].qty`.
    pub fn json_path(&self) -> String {
        let mut path = String::with_capacity(USUAL_STEP_BYTES * self.0.len() + 1);
        path.push('$');
        for step in &self.0 {
            match step {
                PathStep::Item(index, _) => _ = write!(path, "[{index}]"),
                PathStep::Member(member) => push_name(&mut path, member.name()),
            }
        }
        path
    }
}

/// Adds a member's name to a JSONPath.
pub fn push_name(path: &mut String, name: &[u8]) {
    match str::from_utf8(name) {
        Ok(name) if is_shorthand(name) => path.extend([".", name]),
        _ => path.extend(["[", &wtf8::quote(name), "]"]),
    }
}

fn is_shorthand(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

pub fn pointer_segment(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| matches!(byte, b'~' | b'/')) {
        name.replace('~', "~0").replace('/', "~1").into()
    } else {
        name.into()
    }
}

/// The name that one segment of an RFC 6901 pointer stands for.
pub fn pointer_name(segment: &str) -> Cow<'_, str> {
    if segment.contains('~') { segment.replace("~1", "/").replace("~0", "~").into() } else { segment.into() }
}
