//! Gives each violation its paths, spans and words.

use std::collections::BTreeMap;

use crate::report::advice::{self, BodyNotes, HintFinder, SchemaPlaces};
use crate::report::{Branch, Hint, Violation};
use crate::text::json::{PathBudget, Paths, Value};
use crate::validate::{self, Findings};

pub fn word<'s, 'a>(
    found: &'s Findings<'s, 'a, '_>,
    root: Value,
    places: SchemaPlaces<'s, 'a>,
    hints: HintFinder<'s, 'a>,
    notes: &mut BodyNotes,
) -> Vec<Violation> {
    let (paths, budget) = (Paths::default(), PathBudget::default());
    Wording { root, places, notes, hints, paths, budget }.all(&found.violations)
}

struct Wording<'w, 's, 'a, 'n, 't> {
    root: Value<'w>,
    places: SchemaPlaces<'s, 'a>,
    /// It knows where a range of the model's text is in the paste.
    notes: &'w mut BodyNotes<'n, 't>,
    hints: HintFinder<'s, 'a>,
    paths: Paths,
    budget: PathBudget,
}

impl<'s, 'a> Wording<'_, 's, 'a, '_, '_> {
    /// Fewer than were found, if their paths are very long.
    fn all(&mut self, violations: &[validate::RawViolation<'s, 'a, '_>]) -> Vec<Violation> {
        violations.iter().map_while(|violation| self.budget.has_room().then(|| self.one(violation))).collect()
    }

    fn one(&mut self, violation: &validate::RawViolation<'s, 'a, '_>) -> Violation {
        let range = violation.value.range();
        let path = self.paths.find(self.root, violation.value);
        let rule = self.places.of_violation(violation);
        let hint = self.hints.hint(violation, self.root, &path);
        let (instance_path, json_path) = (path.pointer(), path.json_path());
        self.budget.take(instance_path.len() + json_path.len() + rule.path.len());
        let branches = violation.other_branches.iter().map(|branch| Branch {
            label: advice::branch_label(self.places.schema, branch),
            violations: self.all(&branch.violations),
        });
        Violation {
            other_branches: branches.collect(),
            let_through: BTreeMap::new(),
            unenforced: None,
            instance_path,
            path: json_path,
            keyword: violation.keyword_name().into(),
            message: advice::sentence(self.places.schema, violation),
            span: self.notes.span(range.clone()),
            schema_span: self.places.span(&rule),
            schema_path: rule.path,
            in_document: rule.in_document,
            decoded_span: self.notes.decoded_span(range),
            hint: hint.map(|hint| Hint { kind: hint.kind, message: hint.message }),
        }
    }
}
