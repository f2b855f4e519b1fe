//! Reads `{minimum: 1, pattern: ^a+$}` back into keywords. Anthropic's TypeScript SDK writes each value as JSON, its
//! Python SDK as Python prints it, and a rewrite as JSON with no quotes around a string.

use crate::schema::{Draft, Keyword, Patterns, ValueShape};
use crate::text::json::{self, Kind, Range, Value};
use crate::text::tree::{Json, quote};

pub struct Entry<'t> {
    pub keyword: Keyword,
    /// As it stands in the description: `minimum: 1`.
    pub written: &'t str,
    /// The keyword's value, as JSON.
    json: String,
}

/// The entries between the braces that name a keyword and give it a legal value. Any other may be a person's prose.
/// `is_string` says that the subschema is for strings, so that `const: 1` means `"1"`.
pub fn entries(block: &str, is_string: bool) -> Vec<Entry<'_>> {
    let (mut rest, mut entries) = (&block[1..block.len() - 1], Vec::new());
    while let Some(name) = name_at(rest) {
        let start = name.len() + ": ".len();
        let keyword = Keyword::named(name.as_bytes());
        let is_text =
            keyword.is_some_and(|own| own.shape() == ValueShape::Text || own == Keyword::Const && is_string);
        let (json, length) = read_value(&rest[start..], is_text);
        let is_legal = |keyword: &Keyword| {
            json::read(&json).value().is_some_and(|value| keyword.shape().admits(value, Draft::V2020))
        };
        if let Some(keyword) = keyword.filter(is_legal) {
            entries.push(Entry { keyword, written: &rest[..start + length], json });
        }
        rest = rest[start + length..].trim_start_matches(", ");
    }
    entries
}

/// The `minimum` of a text that starts with `minimum: `.
fn name_at(text: &str) -> Option<&str> {
    let length =
        text.find(|character: char| !character.is_ascii_alphanumeric() && !"$_-".contains(character))?;
    (length > 0 && text[length..].starts_with(": ")).then(|| &text[..length])
}

/// The value at the start of the text as JSON, and how long it is there.
fn read_value(text: &str, is_text: bool) -> (String, usize) {
    let is_end = |at: usize| at == text.len() || text[at..].strip_prefix(", ").and_then(name_at).is_some();
    let reading = json::read_prefix(text, 0);
    match reading.value().filter(|value| reading.fault.is_none() && is_end(value.range().end)) {
        // The pattern `[0]` is no list.
        Some(value) if !is_text || text.starts_with('"') => (value.to_json(), value.range().end),
        _ => {
            let end = text.match_indices(", ").map(|(at, _)| at).find(|&at| is_end(at)).unwrap_or(text.len());
            (quote(&text[..end]), end)
        }
    }
}

impl Entry<'_> {
    /// Its value, with every part mapped to `place`. Nothing if it may not hold for this subschema as it is sent.
    pub fn checkable_value(&self, schema: &Json, place: &Range) -> Option<Json<'static>> {
        use Keyword::*;
        let reading = json::read(&self.json);
        let mut value = detached(reading.value().filter(|&value| is_plain(self.keyword, value))?, place);
        let kind = match self.keyword {
            Const | Enum => return for_types_of(schema, self.keyword, &mut value).then_some(value),
            Format => return Some(value),
            MinLength | MaxLength | Pattern => Kind::String,
            Minimum | Maximum | ExclusiveMinimum | ExclusiveMaximum | MultipleOf => Kind::Number,
            MinItems | MaxItems | UniqueItems | PrefixItems | Items | Contains | MinContains
            | MaxContains => Kind::Array,
            PropertyNames => Kind::Object,
            // A rewrite for OpenAI sends an absent property as null, so counting properties would mislead.
            MinProperties | MaxProperties | DependentRequired if !has_nullable_property(schema) => {
                Kind::Object
            }
            _ => return None,
        };
        // A rewrite makes a map an array of pairs, and a free-form value a string.
        schema.types().is_none_or(|types| types.has_some(kind)).then_some(value)
    }
}

/// Whether the listed values have the subschema's types. An `enum` gains null if those allow it, since a rewrite may
/// have added that type later.
fn for_types_of(schema: &Json, keyword: Keyword, value: &mut Json) -> bool {
    let Some(types) = schema.types() else { return !schema.has("anyOf") };
    if keyword == Keyword::Const {
        return value.fits(types) && !types.has(Kind::Null);
    }
    if types.has(Kind::Null) && !value.children.iter().any(|item| item.is(Kind::Null)) {
        value.push("", Json::null());
    }
    value.children.iter().all(|item| item.fits(types))
}

fn has_nullable_property(schema: &Json) -> bool {
    let is_nullable =
        |own: &Json| own.has_type(Kind::Null) || own.list("anyOf").iter().any(Json::is_null_type);
    schema.list("properties").iter().any(is_nullable)
}

/// Whether the value can be compiled on its own and describes no object. A reference in it may lead nowhere by now,
/// and an object may have been given another shape.
fn is_plain(keyword: Keyword, value: Value) -> bool {
    use Keyword::*;
    let is_plain_schema = |schema: Value| {
        let is_plain_member = |member: json::Member| {
            Keyword::named(member.name()).is_some_and(|own| {
                own.shape().admits(member.value, Draft::V2020) && is_plain(own, member.value)
            })
        };
        schema.is(Kind::Boolean) || schema.is(Kind::Object) && schema.members().all(is_plain_member)
    };
    match keyword {
        PrefixItems | AnyOf => value.items().all(is_plain_schema),
        Items | Contains | PropertyNames => is_plain_schema(value),
        Pattern => Patterns::default().get(value).is_readable(),
        Type => !value.source().contains("object"),
        Const => !value.is_container(),
        Enum => value.len() > 0 && !value.items().any(Value::is_container),
        DependentRequired => true,
        _ => {
            keyword.is_annotation()
                || keyword.constrains() && !value.is_container() && !keyword.name().starts_with('$')
        }
    }
}

/// A copy that no longer borrows the text that it was read from.
fn detached(value: Value, place: &Range) -> Json<'static> {
    let mut copy = match value.kind() {
        Kind::Null => Json::null(),
        Kind::Boolean => Json::boolean(value.boolean() == Some(true)),
        Kind::Number => Json::numeral(value.source()),
        Kind::String => Json::string(&value.to_text()),
        Kind::Array => Json::array(value.items().map(|item| detached(item, place)).collect()),
        Kind::Object => Json::object(),
    };
    for member in value.members() {
        copy.push(&member.key.to_text(), detached(member.value, place));
    }
    Json { place: Some(place.clone()), ..copy }
}
