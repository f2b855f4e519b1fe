//! A JSDoc comment's description, and its tags that are JSON Schema keywords.

use oxc_span::Span;

use super::shape::{Form, Shape};
use super::types::{Context, Read, Reader};
use crate::read::source::Reach;
use crate::read::source::javascript::placed;
use crate::text::json::Kind;
use crate::text::tree::Json;

/// What follows a tag.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Number,
    Text,
    /// JSON, or else text.
    Value,
    /// `true` unless it says otherwise.
    Flag,
}

/// The tags of ts-json-schema-generator and typescript-json-schema. Any other is only documentation.
fn keyword_of(tag: &str) -> Option<(&str, Takes)> {
    let takes = match tag {
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => Takes::Number,
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
            Takes::Number
        }
        "pattern" | "format" | "title" | "description" | "contentEncoding" | "contentMediaType" => {
            Takes::Text
        }
        "default" | "const" | "enum" | "examples" | "items" | "contains" | "propertyNames" => Takes::Value,
        "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" | "additionalProperties" => Takes::Flag,
        "asType" | "TJS-type" => return Some(("type", Takes::Text)),
        _ => return None,
    };
    Some((tag, takes))
}

impl<'a> Reader<'_, 'a> {
    /// The shape, with what the comment before this declaration or member says.
    #[inline(never)]
    pub fn documented(&mut self, mut shape: Shape, span: Span, context: &Context<'a>) -> Read {
        let module = self.evaluator.modules.get(context.module);
        let comments = &module.program.comments;
        let Some(comment) =
            comments[..comments.partition_point(|comment| comment.span.end <= span.start)].last()
        else {
            return Ok(shape);
        };
        let mut between = module.code(Span::new(comment.span.end, span.start)).split_whitespace();
        let text = module.code(comment.span).strip_prefix("/**").and_then(|text| text.strip_suffix("*/"));
        let Some(text) =
            text.filter(|_| between.all(|word| matches!(word, "export" | "default" | "declare")))
        else {
            return Ok(shape);
        };
        self.spend(text.len() / 64)?;
        let (mut keywords, mut is_nullable) = (Json::object(), false);
        for (tag, argument, within) in sections(text) {
            let start = comment.span.start + ("/**".len() + within.start) as u32;
            let span = Span::new(start, start + within.len() as u32);
            is_nullable |= tag == "nullable" && argument != "false";
            let Some((keyword, takes)) =
                keyword_of(tag).filter(|&(_, takes)| takes != Takes::Text || !argument.is_empty())
            else {
                continue;
            };
            match value_of(keyword, &argument, takes) {
                Some(value) => keywords.set(keyword, placed(value, self.place(span, context))),
                None if matches!(keyword, "default" | "examples" | "deprecated" | "enum") => {}
                None => {
                    let gap = self.evaluator.computed(span, context.scope());
                    let unread = self.make(Form::Unread(gap.to_unread(Reach::MayRefuse)), gap.place)?;
                    shape = self.make(Form::Intersection(vec![shape, unread]), gap.place)?;
                }
            }
        }
        let place = shape.place;
        if !keywords.children.is_empty() {
            shape = self.make(Form::Documented(shape, keywords), place)?;
        }
        if is_nullable {
            let null = self.make(Form::Literal(crate::read::source::javascript::Literal::Null), place)?;
            shape = self.union(vec![shape, null], place)?;
        }
        Ok(shape)
    }
}

/// Each tag, with what follows it and its range. The text before the first tag is the description.
fn sections(text: &str) -> Vec<(&str, String, std::ops::Range<usize>)> {
    let is_tag = |&at: &usize| text[..at].ends_with([' ', '\t', '\n', '*']) || at == 0;
    let mut starts: Vec<usize> = text.match_indices('@').map(|(at, _)| at).filter(is_tag).collect();
    starts.insert(0, 0);
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let each = starts.iter().zip(ends).map(|(&start, end)| {
        let section = text[start..end].trim_end();
        let section = section
            .rsplit_once('\n')
            .filter(|(_, last)| last.trim() == "*")
            .map_or(section, |(rest, _)| rest.trim_end());
        let (tag, argument) = match section.strip_prefix('@') {
            Some(tagged) => tagged.split_once(char::is_whitespace).unwrap_or((tagged, "")),
            None => ("description", section),
        };
        let lines = argument.lines().map(|line| line.trim().strip_prefix('*').unwrap_or(line).trim());
        (tag, lines.collect::<Vec<_>>().join("\n").trim().to_owned(), start..start + section.len())
    });
    each.collect()
}

fn value_of(keyword: &str, argument: &str, takes: Takes) -> Option<Json<'static>> {
    let parsed = crate::text::json::read(argument);
    let json = parsed.value().filter(|_| parsed.is_json()).map(owned);
    match takes {
        Takes::Text => {
            Some(json.filter(|json| json.is(Kind::String)).unwrap_or_else(|| Json::string(argument)))
        }
        Takes::Number => json.filter(|json| json.is(Kind::Number)),
        Takes::Flag if argument.is_empty() || keyword == "deprecated" => Some(Json::boolean(true)),
        Takes::Flag => json.filter(|json| json.is(Kind::Boolean)),
        Takes::Value => match keyword {
            "default" | "const" => Some(json.unwrap_or_else(|| Json::string(argument))),
            "enum" | "examples" => json.filter(|json| json.is(Kind::Array)),
            _ => json.filter(|json| json.is(Kind::Object)),
        },
    }
}

/// A copy that does not borrow its text.
fn owned(value: crate::text::json::Value) -> Json<'static> {
    match value.kind() {
        Kind::Null => Json::null(),
        Kind::Boolean => Json::boolean(value.boolean() == Some(true)),
        Kind::Number => Json::numeral(value.source()),
        Kind::String => Json::string(&value.to_text()),
        Kind::Array => Json::array(value.items().map(owned).collect()),
        Kind::Object => {
            let mut object = Json::object();
            value.members().for_each(|member| object.push(&member.key.to_text(), owned(member.value)));
            object
        }
    }
}
