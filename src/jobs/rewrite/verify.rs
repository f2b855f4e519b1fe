//! Reads a rewritten schema afresh, and rejects it if it does not compile or would need a second rewrite.

use crate::providers::{CallSetting, Obstacle, Sent, Target, rewrite_one};
use crate::read::schemas::PastedSchema;
use crate::report::advice::{self, SchemaPlaces};
use crate::schema::{self, Compiled, Draft, Issue, IssueKind, Library, Patterns, Settings};
use crate::text::tree::Json;

pub fn verify(
    result: &Json,
    original: &Compiled,
    draft: Option<Draft>,
    calls: &[CallSetting],
) -> Result<(), Obstacle> {
    // Gemini's dialect is only read where a paste is unwrapped.
    let may_be_dialect = calls.iter().all(|setting| setting.target == Target::GeminiOpenApi);
    let pasted = PastedSchema::read(result.to_json().as_str().into(), may_be_dialect);
    if pasted.fault.is_some() || pasted.choices.is_empty() {
        return Err(Obstacle::TooLarge);
    }
    let (library, patterns) = (Library::new(Default::default()), Patterns::default());
    let (root, origin) = pasted.spec_schema(0);
    let settings = Settings { draft, checks_formats: false, library: &library };
    let compiled = schema::compile(root, settings, &patterns);

    let had_its_documents = !original.documents.is_empty() && original.is_usable();
    let is_fault = |issue: &&Issue| match issue.kind {
        // A provider's patterns are not JavaScript's, so it may well take this one.
        IssueKind::BrokenPattern(_) => false,
        // Supplied documents are not at hand here, and a rewrite that moves nothing still refers to them.
        IssueKind::MissingDocument(_) if had_its_documents => false,
        // Compiling lets a loop pass, but it stops the check of any answer that reaches it.
        IssueKind::Loop(_) => true,
        _ => issue.is_fatal,
    };
    if let Some(fault) = compiled.issues.iter().find(is_fault) {
        let mut places = SchemaPlaces::new(&compiled, &pasted.text, origin);
        let fault = advice::describe_issue(fault, &mut places).message;
        return Err(Obstacle::Because(format!("The result could not be used as a schema. {fault}")));
    }

    match rewrite_one(&Sent::new(&pasted, 0), calls, &|| &compiled, draft) {
        Ok(None) => Ok(()),
        Ok(Some(_)) | Err(_) => Err(Obstacle::Because("The result would need rewriting again.".into())),
    }
}
