//! Reads one line of a provider's error: whose wording it has, and what it names.

use super::location::{self, ErrorPath};
use crate::limits;
use crate::order::Order;
use crate::providers::hits::Hit;
use crate::providers::inventory::Site;
use crate::providers::rules::{self, Condition, ProviderRule};
use crate::providers::sent::Sent;
use crate::read::schemas::Role;
use crate::read::schemas::target::{Target, Use};
use crate::text::json::Kind;

/// How the errors about a schema begin, whatever the rule, with the targets that may have sent them.
const OPENINGS: [(&str, &[Target]); 10] = [
    ("Invalid schema for response_format", &[Target::OpenAi]),
    ("Invalid schema for function", &[Target::OpenAiTools, Target::OpenAi]),
    ("output_config.format.schema: ", &[Target::Anthropic]),
    ("output_format.schema: ", &[Target::Anthropic]),
    (".custom.input_schema", &[Target::AnthropicTools]),
    (".custom: ", &[Target::Anthropic]),
    ("GenerateContentRequest.*.parameters", &[Target::GeminiOpenApi]),
    ("GenerateContentRequest.*response_schema", &[Target::GeminiOpenApi]),
    ("Invalid JSON payload received*response_schema", &[Target::GeminiOpenApi]),
    ("Invalid JSON payload received*.parameters", &[Target::GeminiOpenApi]),
];

/// What stands before and after the keywords that an error refuses outright. It may list several.
const AROUND_KEYWORDS: [(&str, &str); 7] = [
    ("'", "' is not permitted"),
    ("Unsupported keywords (", ")"),
    ("type, property '", "' is not supported"),
    ("type, properties ", " are not supported"),
    ("Schema keyword '", "' is not supported"),
    ("Schema type '", "' is not supported"),
    ("Unknown name \"", "\" at "),
];

/// Where in a text a provider's error about a schema starts, if it has one.
pub fn find_schema_error(text: &str) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(limits::ERROR_BYTES)];
    let wordings =
        rules::all().flat_map(|rule| rule.errors.iter().copied()).chain(OPENINGS.map(|(opening, _)| opening));
    wordings.filter_map(|wording| find(text, wording)).min()
}

/// Where the pattern starts in the text. In it, `*` and `{keyword}` stand for any text.
fn find(text: &str, pattern: &str) -> Option<usize> {
    let (mut start, mut end) = (None, 0);
    for piece in
        pattern.split('*').flat_map(|piece| piece.split("{keyword}")).filter(|piece| !piece.is_empty())
    {
        let at = end + text[end..].find(piece)?;
        start.get_or_insert(at);
        end = at + piece.len();
    }
    start
}

/// One line of an error.
pub struct Complaint<'t> {
    pub text: &'t str,
    /// Its letters and digits in lower case. Errors print values as Python does, so only these can be compared.
    letters: String,
    pub location: Option<ErrorPath<'t>>,
    /// The targets whose errors have this wording, the least strict first.
    pub targets: Vec<Target>,
    pub usage: Option<Use>,
}

fn letters_of(text: &str) -> String {
    text.replace("None", "null")
        .chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn is_worded_by(rule: &ProviderRule, text: &str, keyword: &str) -> bool {
    rule.errors.iter().any(|wording| find(text, &wording.replace("{keyword}", keyword)).is_some())
}

/// By the error's opening, or else by the rules that have its wording.
fn targets_of(text: &str) -> Vec<Target> {
    let worded = rules::all().filter(|rule| is_worded_by(rule, text, "*"));
    let mut targets: Vec<Target> = worded.flat_map(|rule| rule.targets).copied().collect();
    targets.dedup();
    let Some((_, opened)) = OPENINGS.iter().find(|(opening, _)| find(text, opening).is_some()) else {
        return targets;
    };
    // Only OpenAI's strict mode says "is not permitted", though both modes have the same opening.
    let mut opened = opened.to_vec();
    opened.order_by_key(|target| !targets.contains(target));
    opened
}

fn usage_of(text: &str) -> Option<Use> {
    let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
    if mentions(&[
        "for response_format",
        "format.schema",
        "json_schema.name",
        "format.name",
        "response_schema",
        "response_json_schema",
    ]) {
        Some(Use::Format)
    } else if mentions(&[
        "for function",
        "tools.",
        "tools[",
        "functions[",
        "functionDeclaration",
        "strict tools",
    ]) {
        Some(Use::Tool)
    } else {
        None
    }
}

impl<'t> Complaint<'t> {
    pub fn read(text: &'t str) -> Self {
        Complaint {
            text,
            letters: letters_of(text),
            location: ErrorPath::find(text),
            targets: targets_of(text),
            usage: usage_of(text),
        }
    }

    /// The schemas that it names by name, by index or by use. Failing that, all of them.
    pub fn suspects<'s, 'a>(&self, schemas: &'s [Sent<'a>]) -> Vec<&'s Sent<'a>> {
        let has_its_use = |sent: &Sent| {
            self.usage.is_none_or(|usage| (sent.choice.role == Role::Tool) == (usage == Use::Tool))
        };
        let is_named = |sent: &Sent| {
            let label = &sent.choice.label;
            [format!("function '{label}'"), format!("format '{label}'"), format!("`{label}` function")]
                .iter()
                .any(|name| self.text.contains(name))
        };
        let indexes = location::tool_indexes(self.text);
        let is_counted = |sent: &Sent| {
            let own = sent.choice.placement.as_ref().map_or(&[][..], |placement| &placement.indexes);
            sent.choice.role == Role::Tool
                && !own.is_empty()
                && !indexes.is_empty()
                && own.iter().rev().zip(indexes.iter().rev()).all(|(own, named)| own == named)
        };
        let tests: [&dyn Fn(&Sent) -> bool; 3] = [&is_named, &is_counted, &has_its_use];
        let test = tests.into_iter().find(|test| schemas.iter().any(test));
        schemas.iter().filter(|sent| test.is_none_or(|test| test(sent))).collect()
    }

    /// Whether it is about a limit on a whole schema or request, which schemas that were not pasted may have used up.
    pub fn is_about_a_limit(&self) -> bool {
        let is_limit =
            |rule: &ProviderRule| matches!(rule.condition, Condition::Exceeds(..) | Condition::Totals(..));
        !self.is_vague() && rules::all().any(|rule| is_limit(rule) && is_worded_by(rule, self.text, "*"))
    }

    /// The keywords that it refuses outright, whether or not a rule does.
    pub fn named_keywords(&self) -> Vec<&'t str> {
        // Gemini also calls a field unknown if it is given a list.
        if self.text.contains("cannot start list") {
            return Vec::new();
        }
        let list = AROUND_KEYWORDS.iter().find_map(|(before, after)| {
            let start = self.text.find(before)?;
            let end = start + self.text[start..].find(after)?;
            Some(self.text[start..end].rsplit_once(before)?.1)
        });
        list.into_iter()
            .flat_map(|list| list.split([',', ' ', '\'']))
            .filter(|word| !word.is_empty())
            .collect()
    }

    /// Whether it refuses this subschema's `format`. Gemini lists the formats that it takes, and so refuses all others.
    pub fn names_format(&self, site: Site, format: &str) -> bool {
        if let Some((_, taken)) = self.text.split_once(".format: only ") {
            let has_its_type = site.has_type(Kind::String) == taken.contains("STRING");
            return has_its_type && !taken.contains(&format!("'{format}'"));
        }
        let wordings =
            [format!("'{format}' is not a valid format"), format!("format '{format}' is not supported")];
        wordings.iter().any(|wording| self.text.contains(wording))
    }

    pub fn wants_types(&self) -> bool {
        self.text.contains(rules::WANTS_TYPE)
    }

    pub fn is_about_a_pattern(&self) -> bool {
        ["in pattern field", "is not a 'regex'"].iter().any(|wording| self.text.contains(wording))
    }

    pub fn wants_properties(&self) -> bool {
        self.text.contains(rules::WANTS_PROPERTIES)
    }

    pub fn is_about_the_grammar(&self) -> bool {
        rules::TOO_COMPLEX.iter().any(|wording| self.text.contains(wording))
    }

    /// False if it names another place.
    pub fn may_be_at(&self, site: Site) -> bool {
        self.location.as_ref().is_none_or(|location| location.names(site))
    }

    /// Gemini says this of anything that it does not like.
    pub fn is_vague(&self) -> bool {
        self.text.contains("Request contains an invalid argument")
    }

    /// How well a hit matches. Nothing if the error lacks the wording of the hit's rule, or names another place.
    pub fn affinity(&self, hit: &Hit) -> Option<usize> {
        if !hit.effect.is_obstacle()
            || !(hit.rule.is_learned || is_worded_by(hit.rule, self.text, hit.keyword))
        {
            return None;
        }
        // OpenAI drops a map or a free-form object, and then complains that its parent lacks that property.
        let is_dropped = hit.keyword != "required" && self.text.contains("Extra required key");
        if is_dropped && !self.text.contains(&format!("key '{}'", hit.site.name)) {
            return None;
        }
        let named = if is_dropped { hit.site.parent()? } else { hit.site };
        if !self.may_be_at(named) {
            return None;
        }
        // Anthropic names the type of the subschema, which outweighs every other sign.
        const SAME_TYPE: usize = 1_000;
        let has_type =
            hit.site.text_of("type").is_some_and(|name| self.text.contains(&format!("'{name}' type")));
        // An error that lists several keywords is about a subschema that has them all.
        const EACH_KEYWORD: usize = 100;
        let is_listed = |name: &str| self.text.contains(name) && is_worded_by(hit.rule, self.text, name);
        let listed = hit.site.keys_where(|member| is_listed(&member.name)).len();
        Some(SAME_TYPE * usize::from(has_type) + EACH_KEYWORD * listed + self.quotation_score(hit))
    }

    /// The length of the longest part of the faulty value that the error quotes.
    fn quotation_score(&self, hit: &Hit) -> usize {
        let subject = hit.subject();
        let mut parts = vec![subject.to_json(), hit.detail()];
        parts.extend(subject.items().iter().map(|item| item.to_json()));
        // Of a reference, an error may give only the definition's name.
        parts.extend(subject.text.rsplit('/').next().map(String::from));
        let quoted = parts.iter().map(|part| letters_of(part)).filter(|part| self.letters.contains(part));
        quoted.map(|part| part.len()).max().unwrap_or(0)
    }
}
