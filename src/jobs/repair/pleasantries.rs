//! The words around an answer that a repair can drop without changing what the model said.
//!
//! "Here is the JSON:" can go. "If there were an invoice, it would look like this:" cannot, and there is no end
//! of ways to say such a thing. So the harmless words are listed, and any other word is taken to matter.

use hashbrown::{HashMap, HashSet};

use crate::text::json::Value;

/// Whole clauses that say nothing, before the answer or after it.
const COURTESIES: &str = "sure|sure thing|certainly|of course|absolutely|ok|okay|alright|all right|great|got it|\
    understood|done|all done|hi|hello|thanks|thank you|no problem|you're welcome|you are welcome|happy to help|\
    glad to help|i'd be happy to help|i'm happy to help|i can help with that|here you go|there you go|\
    here you are|there you are|cheers|enjoy|good luck|best regards|have a great day|have a nice day";

/// What a clause that announces the answer is made of. No phrase here negates, supposes or hedges, and some words
/// count only in company: "in JSON format" announces an answer, while "here is the format" announces an example.
const ANNOUNCING: &str = "here|here's|below|following|follows|this|that|these|it|is|are|the|a|an|your|my|all|\
    and|as|for|from|in|into|of|on|to|with|per|please|find|see|i|i've|i have|you|again|now|\
    json|jsonc|json5|javascript|js|python|object|array|list|data|information|info|details|fields|values|\
    answer|response|reply|result|results|output|representation|summary|analysis|classification|extraction|\
    final|full|complete|completed|valid|raw|structured|formatted|extracted|parsed|generated|converted|\
    corrected|fixed|updated|revised|resulting|corresponding|requested|required|provided|given|specified|\
    asked|wanted|based|according|matching|matches|conforming|conforms|containing|using|\
    request|instructions|the text|provided text|given text|your text|document|the input|provided input|\
    json format|requested format|required format|specified format|structured format|\
    matching the schema|matches the schema|following the schema|follows the schema|to the schema|per the schema|\
    your schema|provided schema|given schema|requested schema|specified schema";

/// A clause that signs off starts with one of these.
const SIGN_OFF_OPENINGS: &str = "let me know|please let me know|just let me know|feel free|please feel free|\
    hope|i hope|is there anything|anything else|if you need|if you have|if you want|if you'd like|\
    if you would like|do you need|would you like|don't hesitate|please don't hesitate|just ask|happy to";

/// What may follow such an opening.
const SIGNING_OFF: &str = "if|you|you'd|i|me|this|that|it|is|there|there's|are|to|with|for|or|and|the|a|any|\
    anything|something|else|more|other|further|additional|need|needed|want|like|would|have|can|do|be|make|\
    ask|reach out|let me know|help|helps|helpful|useful|works|assist|assistance|question|questions|\
    change|changes|changed|adjust|adjusted|adjustments|modify|modifications|tweaks|clarification|\
    details|information|json|today|what you need|what you were looking for|meets your needs";

/// The words in tags that only mark where an answer or a call is, as in `<final_answer>` and `<|message|>`.
const IN_TAGS: &str = "json|answer|final|output|result|response|data|tool call|tool calls|tool use|call|calls|function|python tag|\
    start|end|begin|of|box|turn|im|eot|eom|id|channel|message|constrain|return";

/// What OpenAI's Harmony format and Mistral write between their markers and the answer.
const BETWEEN_MARKERS: &str = "assistant|tool calls";

const CLAUSE_ENDS: [char; 10] = ['.', ',', ':', ';', '!', '?', '\n', '—', '–', '`'];
/// Markdown and brackets, which are no words. Any other symbol, such as `❌` or `~~`, is an unknown word.
const DECORATION: &str = "*#_-/|()[]\"“”😊🙂👍✅";

/// Whether the text only announces the answer. `own_names` are the schema's, as in "Here is the invoice:".
pub fn only_announces(text: &str, own_names: &[String]) -> bool {
    clauses(text, own_names)
        .all(|clause| is_courtesy(&clause) || is_made_of(&clause, &[ANNOUNCING, BETWEEN_MARKERS], own_names))
        && !text.contains('?')
}

/// Whether the text only signs off, as "Let me know if you need anything else." does.
pub fn only_signs_off(text: &str, own_names: &[String]) -> bool {
    clauses(text, own_names).all(|clause| {
        let mut rests = SIGN_OFF_OPENINGS.split('|').filter_map(|opening| after_phrase(&clause, opening));
        is_courtesy(&clause) || rests.any(|rest| is_made_of(rest, &[SIGNING_OFF], &[]))
    })
}

/// In lower case, with one space between words: `**Final_Answer**` gives `final answer`.
pub fn plain_words(text: &str) -> String {
    let text = text.to_lowercase().replace('’', "'");
    let words = text.split(|c: char| c.is_whitespace() || DECORATION.contains(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The names of a schema's properties as plain words, by their first letters and digits: `line items` is under `line`.
pub fn names_of_properties(schema: Value) -> HashMap<String, Vec<String>> {
    let mut names = HashMap::<String, Vec<String>>::new();
    let properties = schema.get("properties").into_iter().flat_map(Value::members);
    for name in properties.filter_map(|property| property.key.as_str().map(plain_words)) {
        let first = runs_of_letters(&name).next().unwrap_or_default().into();
        names.entry(first).or_default().push(name);
    }
    names
}

/// Those of the names that start with some word of the text. So a batch does not try every name on each record.
pub fn names_possibly_in(text: &str, names: &HashMap<String, Vec<String>>) -> Vec<String> {
    let text = text.to_lowercase();
    let words: HashSet<&str> = runs_of_letters(&text).chain([""]).collect();
    words.into_iter().filter_map(|word| names.get(word)).flatten().cloned().collect()
}

fn runs_of_letters(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty())
}

fn clauses(text: &str, own_names: &[String]) -> impl Iterator<Item = String> {
    let text = without_listed_tags(text, own_names);
    let clauses: Vec<_> = text.split(CLAUSE_ENDS).map(plain_words).collect();
    clauses.into_iter().filter(|clause| !clause.is_empty())
}

/// Another tag, such as `<example>`, stays, and so counts as an unknown word.
fn without_listed_tags(text: &str, own_names: &[String]) -> String {
    let is_listed = |name: &str| is_made_of(&plain_words(&name.replace('=', " ")), &[IN_TAGS], own_names);
    let mut pieces = text.split('<');
    let mut kept = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        kept.extend(match piece.split_once('>') {
            Some((name, rest)) if is_listed(name) => ["\n", rest],
            _ => ["<", piece],
        });
    }
    kept
}

fn is_courtesy(clause: &str) -> bool {
    COURTESIES.split('|').any(|courtesy| courtesy == clause)
}

/// Whether the clause is a row of listed phrases. Where several fit, the longest is taken.
fn is_made_of(mut clause: &str, lists: &[&str], own_names: &[String]) -> bool {
    while !clause.is_empty() {
        let listed = lists.iter().flat_map(|list| list.split('|'));
        let phrases = listed.chain(own_names.iter().map(String::as_str));
        let rests = phrases.filter_map(|phrase| after_phrase(clause, phrase));
        let Some(rest) = rests.min_by_key(|rest| rest.len()) else { return false };
        clause = rest;
    }
    true
}

/// The words after the phrase, if the clause starts with it.
fn after_phrase<'c>(clause: &'c str, phrase: &str) -> Option<&'c str> {
    let rest = clause.strip_prefix(phrase)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(' ') }
}
