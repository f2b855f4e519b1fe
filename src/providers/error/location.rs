//! The notations in which providers' errors give a path.

use crate::providers::inventory::Site;
use crate::read::schemas::gemini;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    /// `In context=('properties', 'x', 'anyOf', '0')`. Within a definition it starts there, without its name.
    Tuple,
    /// `$.properties.x.anyOf[0]`, `properties.x.anyOf.0`, `properties[3].value.any_of[0]` and `properties["x"]`.
    Path,
    /// `x.y`, with only the names of properties.
    Names,
}

/// What stands before a path, and what ends it.
const NOTATIONS: [(&str, &[&str], Notation); 8] = [
    ("context=(", &["), ", ")."], Notation::Tuple),
    ("Found at $", &["\"", "', "], Notation::Path),
    ("`parameters", &["`"], Notation::Names),
    ("response_schema", &["': ", "' (", ": "], Notation::Path),
    ("].parameters", &["': ", "' (", ": "], Notation::Path),
    ("undefined schema at ", &["\"", "'"], Notation::Path),
    ("was found at ", &["\"", "'"], Notation::Path),
    ("schema at ", &[" requires unspecified", " must be a"], Notation::Path),
];

/// Between the steps of a path, in any notation.
const PUNCTUATION: [char; 7] = ['.', '[', ']', '\'', '"', ',', ' '];

/// The path that an error gives, as it is written there.
pub struct ErrorPath<'t> {
    path: &'t str,
    notation: Notation,
}

impl<'t> ErrorPath<'t> {
    pub fn find(error: &'t str) -> Option<Self> {
        NOTATIONS.iter().find_map(|&(opening, endings, notation)| {
            let rest = error.split_once(opening)?.1;
            let end = endings.iter().filter_map(|ending| rest.find(ending)).min().unwrap_or(rest.len());
            Some(ErrorPath { path: rest[..end].strip_prefix("top-level").unwrap_or(&rest[..end]), notation })
        })
    }

    /// Whether the path leads to this subschema, or to one of its keywords. The error's path is not
    /// parsed but compared with the subschema's, step by step, so a name may hold dots or brackets.
    pub fn names(&self, site: Site) -> bool {
        let mut lineage: Vec<Site> = site.lineage().filter(|outer| !outer.is_root()).collect();
        lineage.reverse();
        if self.leads_through(&lineage) {
            return true;
        }
        let Some(definition) = lineage.iter().rposition(|outer| outer.is_definition()) else { return false };
        self.notation == Notation::Tuple && self.leads_through(&lineage[definition + 1..])
    }

    fn leads_through(&self, steps: &[Site]) -> bool {
        let Some(rest) = steps.iter().try_fold(self.path, |rest, &site| self.step(rest, site)) else {
            return false;
        };
        // What is left may name a keyword and an index in it, but no further subschema.
        let mut tokens = rest.split(PUNCTUATION).filter(|token| !token.is_empty());
        match (tokens.next(), tokens.next(), tokens.next()) {
            (None, ..) => true,
            _ if self.notation == Notation::Names => false,
            (Some(keyword), None, _) => self.notation == Notation::Path || keyword == "type",
            (Some(keyword), Some(_), None) => ["type", "enum", "required"].contains(&keyword),
            _ => false,
        }
    }

    /// What is left of the path after the step into this subschema.
    fn step<'p>(&self, path: &'p str, site: Site) -> Option<&'p str> {
        let keyword = site.under();
        if self.notation == Notation::Names {
            return if keyword == "properties" {
                token(path, &site.name)
            } else {
                token(path, keyword).or(Some(path))
            };
        }
        let snake_case = String::from_iter(gemini::snake_case(keyword));
        let rest = token(path, keyword).or_else(|| token(path, &snake_case))?;
        let Some(index) = site.rank() else { return Some(rest) };
        // Protobuf shows a map as a list of entries.
        let by_index = rest.strip_prefix(&format!("[{index}].value"));
        match site.parent()?.get(keyword)?.items() {
            [] => by_index.or_else(|| token(rest, &site.name)),
            _ => token(rest, &index.to_string()),
        }
    }
}

/// What follows this word, if the path goes on with it.
fn token<'p>(path: &'p str, word: &str) -> Option<&'p str> {
    let punctuation = path.len() - path.trim_start_matches(PUNCTUATION).len();
    let mut rests = (0..=punctuation).rev().filter_map(|skipped| path[skipped..].strip_prefix(word));
    rests.find(|rest| rest.is_empty() || rest.starts_with(PUNCTUATION))
}

/// The indexes by which an error names a tool: `tools.2`, or `tools[0].function_declarations[2]`.
pub fn tool_indexes(error: &str) -> Vec<usize> {
    let index_after = |opening: &str| {
        let rest = error.split_once(opening)?.1;
        rest[..rest.find(|character: char| !character.is_ascii_digit())?].parse().ok()
    };
    ["tools.", "tools[", "function_declarations["].into_iter().filter_map(index_after).collect()
}
