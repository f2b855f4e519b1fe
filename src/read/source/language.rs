//! Tells from a few signs which language a text is in, or which library that Misfit does not read.

use super::repl;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// Python classes, as Pydantic 2 reads them.
    Pydantic,
    /// Zod schemas, in JavaScript or TypeScript.
    Zod,
    /// TypeScript's own types.
    TypeScript,
}

/// What shows that a Python class is more than a plain one.
const MODEL_SIGNS: [&str; 9] = [
    "BaseModel",
    "RootModel",
    "TypedDict",
    "NamedTuple",
    "dataclass",
    "pydantic",
    "Field(",
    "Enum)",
    "Model",
];

impl Language {
    pub fn of(text: &str) -> Option<Language> {
        if has_python_model(text) {
            Some(Language::Pydantic)
        } else if has_zod_call(text) {
            Some(Language::Zod)
        } else if text.lines().any(declares_type) && Unsupported::in_text(text).is_none() {
            Some(Language::TypeScript)
        } else {
            None
        }
    }

    /// The programming language, for messages.
    pub(super) fn written_in(self) -> &'static str {
        if self == Language::Pydantic { "Python" } else { "TypeScript" }
    }

    /// The labels that a Markdown fence around such code may have.
    pub(super) fn fence_labels(self) -> &'static [&'static str] {
        match self {
            Language::Pydantic => &["python", "py", "python3"],
            Language::Zod | Language::TypeScript => &["typescript", "ts", "tsx", "javascript", "js", "jsx"],
        }
    }
}

/// The rest of the text, if it starts with a name.
fn after_name(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '$');
    (rest.len() < text.len()).then(|| rest.trim_start())
}

/// `class Name(Base)`, `class Name:` beside a sign of a model, or `Name = TypedDict(`.
fn has_python_model(text: &str) -> bool {
    let lines = text.lines().map(|line| repl::after_prompt(line).unwrap_or(line));
    let after_classes = lines.filter_map(|line| after_name(line.trim_start().strip_prefix("class ")?));
    let openers: Vec<char> = after_classes.filter_map(|rest| rest.chars().next()).collect();
    let has_sign = || MODEL_SIGNS.iter().any(|sign| text.contains(sign));
    openers.contains(&'(')
        || openers.iter().any(|opener| matches!(opener, ':' | '[')) && has_sign()
        || ["= TypedDict(", "= create_model(", "= RootModel["].iter().any(|maker| text.contains(maker))
}

/// `z.object(`, `z.coerce.number(` and the like, also with a line break before the dot.
fn has_zod_call(text: &str) -> bool {
    let is_call = |(at, _): (usize, &str)| {
        let rest = text[at..].strip_prefix("zod").unwrap_or(&text[at + 1..]).trim_start();
        let member = rest.strip_prefix('.').and_then(after_name);
        let stands_alone = !text[..at].ends_with(|c: char| c.is_alphanumeric() || "_.-/\\".contains(c));
        stands_alone && member.is_some_and(|rest| rest.starts_with(['(', '.', '<']))
    };
    text.match_indices('z').any(is_call) || text.contains("from \"zod") || text.contains("from 'zod")
}

/// `interface Name {`, `type Name =` or `enum Name {`.
fn declares_type(line: &str) -> bool {
    let mut line = line.trim_start();
    for modifier in ["export ", "default ", "declare ", "const "] {
        line = line.strip_prefix(modifier).unwrap_or(line);
    }
    let Some((keyword, rest)) = line.split_once(' ') else { return false };
    match (keyword, after_name(rest)) {
        ("type", Some(rest)) => rest.starts_with(['=', '<']),
        ("interface" | "enum", Some(rest)) => {
            rest.is_empty() || rest.starts_with(['{', '<']) || rest.starts_with("extends")
        }
        _ => false,
    }
}

/// A library whose code Misfit does not read.
pub struct Unsupported {
    /// Completes "This is …".
    pub what: &'static str,
    /// The line that prints its JSON Schema.
    pub printer: &'static str,
    signs: &'static [&'static str],
}

#[rustfmt::skip]
static UNSUPPORTED: [Unsupported; 10] = [
    Unsupported { what: "TypeBox", signs: &["typebox", "Type.Object("], printer: "console.log(JSON.stringify(schema))" },
    Unsupported { what: "Valibot", signs: &["valibot", "v.object(", "v.strictObject("], printer: "console.log(JSON.stringify(toJsonSchema(schema))), with toJsonSchema from @valibot/to-json-schema" },
    Unsupported { what: "ArkType", signs: &["arktype", "= type({"], printer: "console.log(JSON.stringify(schema.toJsonSchema()))" },
    Unsupported { what: "Effect Schema", signs: &["Schema.Struct(", "S.Struct("], printer: "console.log(JSON.stringify(JSONSchema.make(schema)))" },
    Unsupported { what: "Yup", signs: &["yup.object(", "Yup.object(", "from \"yup\"", "from 'yup'"], printer: "console.log(JSON.stringify(convertSchema(schema))), with convertSchema from @sodaru/yup-to-json-schema" },
    Unsupported { what: "Joi", signs: &["Joi.object("], printer: "console.log(JSON.stringify(parse(schema))), with parse from joi-to-json" },
    Unsupported { what: "msgspec", signs: &["msgspec", "(Struct)"], printer: "print(json.dumps(msgspec.json.schema(Model)))" },
    Unsupported { what: "marshmallow", signs: &["marshmallow", "= fields.Str"], printer: "print(json.dumps(JSONSchema().dump(Model()))), with JSONSchema from marshmallow_jsonschema" },
    Unsupported { what: "Zod's own object", signs: &["\"_def\"", "_def:", "ZodObject {"], printer: "console.log(JSON.stringify(z.toJSONSchema(schema)))" },
    Unsupported { what: "Zod's own object", signs: &["\"shape\":", "shape: [Getter", "shape: {"], printer: "console.log(JSON.stringify(z.toJSONSchema(schema)))" },
];

impl Unsupported {
    /// Only for a text in which no schema was found, since a description can quote anything.
    pub fn in_text(text: &str) -> Option<&'static Unsupported> {
        // Zod 4's object has its `shape` under `def`. Either word alone is an ordinary key.
        let has_def = text.contains("\"def\"") || text.contains("def:");
        let shows = |sign: &&str| text.contains(sign) && (has_def || !sign.contains("shape"));
        UNSUPPORTED.iter().find(|library| library.signs.iter().any(shows))
    }
}
