//! `EmailStr`, which the package email-validator checks. The causes are in that package's words.

use crate::gates::parse::Message;

const MOST_BYTES: usize = 254;
const MOST_LABEL_BYTES: usize = 63;
const RESERVED_DOMAINS: [&str; 6] = ["arpa", "invalid", "local", "localhost", "onion", "test"];

type EmailCheck = Result<(), Message>;

pub fn check(text: &str) -> EmailCheck {
    if text.contains(['\r', '\n']) {
        return Err("Carriage return and line feed characters are not allowed".into());
    }
    let address = without_display_name(text.trim());
    let is_all_quoted =
        address.starts_with('"') && address.ends_with('"') && address.matches('"').count() == 2;
    let (local, domain) = match address.split_once('@') {
        Some(parts) if !is_all_quoted => parts,
        _ => return Err("An email address must have an @-sign.".into()),
    };
    check_local_part(local)?;
    check_domain(&domain.to_lowercase())?;
    if address.len() > MOST_BYTES { Err("The email address is too long.".into()) } else { Ok(()) }
}

fn is_atom_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "!#$%&'*+-/=?^_`{|}~.".contains(c) || !c.is_ascii() && !c.is_whitespace()
}

/// `Ann Lee <ann@example.com>` is taken too.
fn without_display_name(text: &str) -> &str {
    let is_name = |name: &str| match name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => !quoted.contains('"'),
        None => name.chars().all(|c| is_atom_character(c) || c.is_whitespace()),
    };
    match text.strip_suffix('>').and_then(|text| text.split_once('<')) {
        Some((name, address)) if is_name(name.trim()) => address.trim(),
        _ => text,
    }
}

/// The characters that are not allowed, each once and in order.
fn list_invalid(text: &str, is_allowed: fn(char) -> bool) -> Option<String> {
    let invalid = ('!'..='~').filter(|&c| !is_allowed(c) && text.contains(c));
    let mut listed: Vec<_> = invalid.map(|c| format!("'{c}'")).collect();
    if text.contains(|c: char| !c.is_ascii_graphic() && !is_allowed(c)) {
        listed.push(if text.contains(' ') { "SPACE" } else { "an unusual character" }.into());
    }
    if listed.is_empty() { None } else { Some(listed.join(", ")) }
}

/// Each fault is whether the address has it, and the words for it.
fn first_fault(faults: &[(bool, &'static str)]) -> EmailCheck {
    faults.iter().find(|(is_there, _)| *is_there).map_or(Ok(()), |&(_, cause)| Err(cause.into()))
}

const TWO_PERIODS: &str = "An email address cannot have two periods in a row.";

fn check_local_part(local: &str) -> EmailCheck {
    if local.len() > 1 && local.starts_with('"') && local.ends_with('"') {
        return Err("Quoting the part before the @-sign is not allowed here.".into());
    }
    if let Some(invalid) = list_invalid(local, is_atom_character) {
        return Err(
            format!("The email address contains invalid characters before the @-sign: {invalid}.").into()
        );
    }
    first_fault(&[
        (local.is_empty(), "There must be something before the @-sign."),
        (local.ends_with('.'), "An email address cannot have a period immediately before the @-sign."),
        (local.starts_with('.'), "An email address cannot start with a period."),
        (local.contains(".."), TWO_PERIODS),
    ])
}

fn check_domain(domain: &str) -> EmailCheck {
    if domain.starts_with('[') && domain.ends_with(']') {
        return Err("A bracketed IP address after the @-sign is not allowed here.".into());
    }
    if let Some(invalid) = list_invalid(domain, |c| c.is_alphanumeric() || c == '-' || c == '.') {
        return Err(format!("The part after the @-sign contains invalid characters: {invalid}.").into());
    }
    let labels = || domain.split('.');
    let is_reserved_label = |label: &str| label.get(2..4) == Some("--") && !label.starts_with("xn");
    first_fault(&[
        (domain.is_empty(), "There must be something after the @-sign."),
        (domain.ends_with('.'), "An email address cannot end with a period."),
        (domain.starts_with('.'), "An email address cannot have a period immediately after the @-sign."),
        (domain.contains(".."), TWO_PERIODS),
        (domain.ends_with('-'), "An email address cannot end with a hyphen."),
        (domain.starts_with('-'), "An email address cannot have a hyphen immediately after the @-sign."),
        (
            domain.contains(".-") || domain.contains("-."),
            "An email address cannot have a period and a hyphen next to each other.",
        ),
        (
            labels().any(is_reserved_label),
            "An email address cannot have two letters followed by two dashes immediately after the @-sign or after a period, except Punycode.",
        ),
        (
            labels().any(|label| label.len() > MOST_LABEL_BYTES),
            "After the @-sign, periods cannot be separated by so many characters.",
        ),
        (!domain.contains('.'), "The part after the @-sign is not valid. It should have a period."),
        (
            !domain.ends_with(char::is_alphabetic),
            "The part after the @-sign is not valid. It is not within a valid top-level domain.",
        ),
        (
            labels().next_back().is_some_and(|last| RESERVED_DOMAINS.contains(&last)),
            "The part after the @-sign is a special-use or reserved name that cannot be used with email.",
        ),
    ])
}
