//! Works back from a schema to the Pydantic or Zod types that generate it: `{"type": "array"}` is a list.
//! Here and in the libraries' folders, a library "prints" a schema when it generates one.

use crate::schema::{Compiled, Items, Keyword, Members, Node, NodeId, Pattern, Rule, Types};
use crate::text::json::{Kind, Value};

/// A subschema, narrowed to one of its types where it lists several.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Declared {
    pub node: NodeId,
    pub types: Types,
}

/// What the user's code declares at one place.
pub enum Form<'s, 'a> {
    Any,
    Never,
    Null,
    Boolean,
    Integer,
    Number,
    String,
    /// A `const` or an `enum`.
    Listed(&'s Rule<'a>),
    /// With the schema of its items, if it has one.
    List(Option<NodeId>),
    Tuple(&'s Items),
    /// An object with named fields.
    Model(&'s Members<'a>),
    /// An object with any keys.
    Map,
    /// A `$ref`, or an `allOf` of one.
    Alias(Declared),
    Union(Union),
    Intersection(&'s [NodeId]),
}

pub struct Union {
    /// Those that are not null.
    pub options: Vec<Declared>,
    pub is_nullable: bool,
    /// It is written as `oneOf`.
    pub is_exclusive: bool,
}

/// The values of a discriminating key that choose one option of a union.
pub struct OptionTags<'s, 'a> {
    pub option: Declared,
    /// A `const` or an `enum`.
    pub values: &'s Rule<'a>,
}

const NULL: Types = Types::of(Kind::Null);
const STRING: Types = Types::of(Kind::String);

impl Declared {
    pub fn at(schema: &Compiled, node: NodeId) -> Declared {
        Declared { node, types: schema[node].types }
    }

    /// For `propertyNames`, and for the parts of a string's `allOf`, where the libraries leave `"type": "string"` out.
    pub fn string_at(schema: &Compiled, node: NodeId) -> Declared {
        let types = schema[node].types;
        Declared { node, types: if types == Types::ANY { STRING } else { types } }
    }

    pub fn form<'s, 'a>(self, schema: &'s Compiled<'a>) -> Form<'s, 'a> {
        let node = &schema[self.node];
        let is_typed = self.types != Types::ANY;
        for rule in &node.rules {
            match rule {
                Rule::Never => return Form::Never,
                Rule::Not(inner) if accepts_all(&schema[*inner]) => {
                    return Form::Never;
                }
                Rule::Ref(link) => {
                    return schema
                        .target(*link)
                        .map_or(Form::Any, |to| Form::Alias(Declared::at(schema, to)));
                }
                Rule::Const(_) | Rule::Enum(..) => return Form::Listed(rule),
                Rule::AllOf(parts) if !is_typed => {
                    return match parts[..] {
                        [only] => Form::Alias(Declared::at(schema, only)),
                        _ => Form::Intersection(parts),
                    };
                }
                Rule::Union(keyword, branches) if !is_typed => {
                    let options = branches.iter().map(|&branch| Declared::at(schema, branch));
                    return Form::Union(Union::of(options.collect(), *keyword == Keyword::OneOf));
                }
                _ => {}
            }
        }
        if is_typed { self.typed_form(node) } else { Form::Any }
    }

    fn typed_form<'s, 'a>(self, node: &'s Node<'a>) -> Form<'s, 'a> {
        if self.types.len() > 1 {
            let written =
                node.source.get("type").into_iter().flat_map(Value::items).filter_map(Value::string);
            let mut each: Vec<Types> = written.filter_map(Types::named).collect();
            if each.len() < self.types.len() {
                // OpenAPI's `nullable` added null.
                each = self.types.names().filter_map(|name| Types::named(name.as_bytes())).collect();
            }
            let options = each.into_iter().map(|types| Declared { types, ..self });
            return Form::Union(Union::of(options.collect(), false));
        }
        match (self.types.names().next(), node.items(), node.members()) {
            (Some("null"), ..) => Form::Null,
            (Some("boolean"), ..) => Form::Boolean,
            (Some("integer"), ..) => Form::Integer,
            (Some("number"), ..) => Form::Number,
            (Some("string"), ..) => Form::String,
            (Some("array"), Some(items), _) if !items.prefix.is_empty() => Form::Tuple(items),
            (Some("array"), items, _) => Form::List(items.and_then(|items| items.rest)),
            (_, _, Some(members)) if has_fields(node) => Form::Model(members),
            _ => Form::Map,
        }
    }

    /// What it stands for, past any aliases. Of aliases that loop, it gives one of them.
    pub fn resolved(self, schema: &Compiled) -> Declared {
        const MOST_ALIASES: usize = 16;
        let mut declared = self;
        for _ in 0..MOST_ALIASES {
            match declared.form(schema) {
                Form::Alias(target) => declared = target,
                _ => break,
            }
        }
        declared
    }
}

impl Union {
    fn of(mut options: Vec<Declared>, is_exclusive: bool) -> Union {
        let written = options.len();
        if options.iter().any(|option| option.types != NULL) {
            options.retain(|option| option.types != NULL);
        }
        Union { is_nullable: options.len() < written, options, is_exclusive }
    }

    /// The tags of every option under this key. Nothing unless each option has some.
    pub fn tags<'s, 'a>(&self, schema: &'s Compiled<'a>, key: &[u8]) -> Option<Vec<OptionTags<'s, 'a>>> {
        let mut tags = Vec::new();
        for &option in &self.options {
            let models = match option.resolved(schema).form(schema) {
                Form::Union(inner) => inner.options,
                _ => vec![option],
            };
            for model in models {
                let Form::Model(members) = model.resolved(schema).form(schema) else { return None };
                let field = Declared::at(schema, members.properties.get(key)?.schema?);
                let Form::Listed(values) = field.resolved(schema).form(schema) else { return None };
                tags.push(OptionTags { option, values });
            }
        }
        Some(tags)
    }
}

fn accepts_all(node: &Node) -> bool {
    node.types == Types::ANY && node.rules.is_empty()
}

fn has_fields(node: &Node) -> bool {
    let is_closed = || node.source.get("additionalProperties").and_then(Value::boolean) == Some(false);
    node.source.get("properties").is_some() || is_closed()
}

/// The schema of a map's keys.
pub fn keys_of(schema: &Compiled, node: NodeId) -> Option<Declared> {
    schema[node].rules.iter().find_map(|rule| match rule {
        Rule::PropertyNames(keys) => Some(Declared::string_at(schema, *keys)),
        _ => None,
    })
}

/// The least and the most characters, items or members.
pub fn size_limits(node: &Node, kind: Kind) -> (usize, usize) {
    let (mut least, mut most) = (0, usize::MAX);
    for rule in &node.rules {
        match *rule {
            Rule::Size { of, limit, is_upper: true, .. } if of == kind => most = limit,
            Rule::Size { of, limit, .. } if of == kind => least = limit,
            _ => {}
        }
    }
    (least, most)
}

pub fn pattern_of<'s, 'a>(node: &'s Node<'a>) -> Option<&'s Pattern<'a>> {
    node.rules.iter().find_map(|rule| if let Rule::Pattern(pattern) = rule { Some(&**pattern) } else { None })
}

pub fn format_of<'a>(node: &Node<'a>) -> Option<&'a str> {
    node.source.get("format")?.as_str()
}

/// The value that a missing field gets.
pub fn default_of<'a>(schema: &Compiled<'a>, field: NodeId) -> Option<Value<'a>> {
    let behind_aliases = || schema[Declared::at(schema, field).resolved(schema).node].source.get("default");
    schema[field].source.get("default").or_else(behind_aliases)
}
