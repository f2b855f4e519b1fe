//! Generates `docs/provider-rules.md` from the rules, and fails while the page differs from them.

use super::Effect;
use super::rules::{self, Condition, ProviderRule, RULES_DATE};
use super::setting::CallSetting;
use crate::read::schemas::target::{Target, Use};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/provider-rules.md");

const HEAD: &str = "| Rule | Effect | Keywords | What to change | What is uncertain | Source |
| --- | --- | --- | --- | --- | --- |
";

fn page() -> String {
    let mut page = format!(
        "# Providers' rules

<!-- Generated from src/providers/rules. To bring it up to date: UPDATE_DOCS=1 cargo test --lib manual -->

What [the check of providers](providers.md) knows, as of {RULES_DATE}. No provider was called. The rules come from a
model's reading of documentation, other projects' recorded requests and public reports. Each row names the source that
this reading gave for it, with the month of the latest evidence where that is known. `owner/name#1` is an issue or a
pull request on GitHub.

OpenAI's guide was read in third parties' copies, and Anthropic's in excerpts. The addresses of the errors quoted in
public code were not kept. Only these refusals were checked a second time, and what was seen agreed with their
rows, though not every keyword or case of each was seen:

| Checked against | Rules |
| --- | --- |
| The recorded answers in 1nder-labs/schemalint | `oa-root`, `oa-closed`, `oa-properties`, `oa-required`, `oa-items`, `oa-oneof`, `oa-allof`, `oa-keyword`, `oa-format`, and `oa-ref-target` for a remote reference |
| Anthropic's schema rules | `an-closed`, `an-number`, `an-array`, `an-oneof`, `an-not`, `an-anyof-sibling`, `an-allof`, `an-enum-value`, `an-format`, `an-regex`, `an-recursion`, and `an-ref` for a remote reference |
| The probes' summary in vickyonit/mcp-schema-bridge | `ge-root`, `ge-ref-loop`, `ge-shape` |
| vercel/ai#21037 | `oa-regex` |
| The error's text in public code or issues, but not the row's own source | `oa-literal`, `oa-ref-sibling`, `an-optional-count`, `an-union-count`, `ant-root-combinator`, `ge-required`, `go-list`, `go-items`, `go-anyof-sibling` |

| Effect | What the provider does |
| --- | --- |
| refused | It answers with HTTP 400 |
| depends | It refuses on some models or endpoints. The finding is `doubtful` unless a pasted request settles it |
| doubtful | It may refuse: sources conflict, or there is no direct evidence |
| degraded | It takes the schema, and silently restricts or alters the answer |
| unenforced | It takes the schema, and the answer may break the keyword |

Not known: whether OpenAI enforces `minLength` and `maxLength`, and whether Gemini's OpenAPI dialect enforces those or
`pattern`. Not modelled: the lower limits that Azure's documentation still lists.
"
    );
    for target in Target::ALL {
        let name = serde_json::to_string(&target).unwrap().replace('"', "`");
        page += &format!("\n## {} ({name})\n\n", target.label());
        page += HEAD;
        for rule in rules::all().filter(|rule| rule.targets.contains(&target) && !rule.is_learned) {
            page += &row(rule, &|usage| CallSetting::bare(target, usage));
        }
    }
    page += "\n## MCP clients\n\nFor a `tools/list`. A tool here is an `inputSchema`, and a format an `outputSchema`.\n\n";
    page += HEAD;
    for rule in rules::all().filter(|rule| rule.targets.is_empty()) {
        page += &row(rule, &CallSetting::for_mcp);
    }
    page += "
## A pasted error

| Rule | Effect |
| --- | --- |
| `provider-error` | Refused: the option `error` [shows it](providers.md#a-providers-error), though no other rule does |
";
    page
}

fn row(rule: &ProviderRule, setting: &dyn Fn(Use) -> CallSetting<'static>) -> String {
    let holds = [Use::Format, Use::Tool].map(|usage| (rule.holds)(&setting(usage)));
    let effect = match rule.effect {
        Effect::Refused if holds.contains(&None) => "depends".into(),
        effect => format!("{effect:?}").to_lowercase(),
    };
    let scope = match holds {
        [Some(false), Some(true) | None] => ", for tools",
        [Some(true), Some(false)] => ", for formats",
        _ => "",
    };
    let keywords = match &rule.condition {
        Condition::Has(keywords) | Condition::HasWhere(keywords, _) => keywords.to_vec(),
        Condition::Is(keyword, _) | Condition::Finds(keyword, _) if !keyword.is_empty() => vec![*keyword],
        _ => Vec::new(),
    };
    let keywords: Vec<String> = keywords.iter().map(|keyword| format!("`{keyword}`")).collect();
    let advice = rule.advice.replace("{keyword}", "the keyword").replace("{detail}", "…");
    let source =
        if rule.date.is_empty() { rule.source.into() } else { format!("{}, {}", rule.source, rule.date) };
    let cells = [advice, rule.doubt.into(), source]
        .map(|cell| cell.replace('\\', "\\\\").replace('<', "\\<").replace('$', "\\$"));
    format!("| `{}` | {effect}{scope} | {} | {} |\n", rule.id, keywords.join(", "), cells.join(" | "))
}

#[test]
fn the_page_has_the_rules_as_they_are() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(
        written == page(),
        "docs/provider-rules.md is out of date: UPDATE_DOCS=1 cargo test --lib manual"
    );
}

#[test]
fn every_rule_has_advice_and_a_source_and_says_why_it_is_in_doubt() {
    for rule in rules::all() {
        assert!(rule.advice.ends_with('.') && !rule.source.is_empty(), "{}", rule.id);
        let is_doubtful = |&target: &Target| {
            rule.effect_in(&CallSetting::bare(target, Use::Tool)) == Some(Effect::Doubtful)
        };
        assert!(!rule.doubt.is_empty() || !rule.targets.iter().any(is_doubtful), "{}", rule.id);
    }
}
