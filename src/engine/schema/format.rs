//! The formats that Misfit can check, as their RFCs have them.

use std::net::{Ipv4Addr, Ipv6Addr};

use email_address::EmailAddress;

#[derive(Clone, Copy)]
pub struct Format(&'static FormatRow);

struct FormatRow {
    name: &'static str,
    example: &'static str,
    admits: fn(&str) -> bool,
}

const FORMATS: &[FormatRow] = &[
    FormatRow { name: "date-time", example: "2025-03-04T09:30:00Z", admits: is_date_time },
    FormatRow { name: "date", example: "2025-03-04", admits: is_date },
    FormatRow { name: "time", example: "09:30:00Z", admits: is_time },
    FormatRow { name: "duration", example: "P1DT12H", admits: is_duration },
    FormatRow { name: "email", example: "name@example.com", admits: is_email },
    FormatRow { name: "hostname", example: "www.example.com", admits: is_hostname },
    FormatRow { name: "ipv4", example: "192.0.2.1", admits: |text| text.parse::<Ipv4Addr>().is_ok() },
    FormatRow { name: "ipv6", example: "2001:db8::1", admits: |text| text.parse::<Ipv6Addr>().is_ok() },
    FormatRow {
        name: "uri",
        example: "https://example.com/a",
        admits: |text| text.is_ascii() && oxiri::Iri::parse(text).is_ok(),
    },
    FormatRow { name: "uuid", example: "3e4666bf-d5e5-4aa7-b8ce-cefe41c7568a", admits: is_uuid },
];

impl Format {
    pub fn named(name: &str) -> Option<Format> {
        FORMATS.iter().find(|row| row.name == name).map(Format)
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    pub fn example(self) -> &'static str {
        self.0.example
    }

    pub fn admits(self, text: &str) -> bool {
        (self.0.admits)(text)
    }
}

/// Numbers of exactly these widths, with one separator between them.
pub fn fields<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i32; N]> {
    let mut parts = text.split(separator);
    let mut numbers = [0; N];
    for (number, width) in numbers.iter_mut().zip(widths) {
        *number = parts.next().filter(|part| part.len() == width && is_digits(part))?.parse().ok()?;
    }
    parts.next().is_none().then_some(numbers)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it has only ASCII letters and digits, and these marks.
pub fn is_made_of(text: &str, marks: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

// Date libraries read more than RFC 3339 allows, and none of them reads its durations.

fn is_date_time(text: &str) -> bool {
    text.split_once(['T', 't']).is_some_and(|(date, time)| is_date(date) && is_time(time))
}

pub fn is_date(text: &str) -> bool {
    fields(text, '-', [4, 2, 2]).is_some_and(|[year, month, day]| {
        let days = match month {
            2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        (1..=12).contains(&month) && (1..=days).contains(&day)
    })
}

fn is_time(text: &str) -> bool {
    let Some(zone) = text.find(['Z', 'z', '+', '-']) else { return false };
    let (clock, fraction) = text[..zone].split_once('.').unwrap_or((&text[..zone], "0"));
    let Some([hour @ ..24, minute @ ..60, second]) = fields(clock, ':', [2, 2, 2]) else { return false };
    let ahead = match (&text[zone..], fields(&text[zone + 1..], ':', [2, 2])) {
        ("Z" | "z", _) => 0,
        (zone, Some([hours @ ..24, minutes @ ..60])) if zone.starts_with('+') => hours * 60 + minutes,
        (zone, Some([hours @ ..24, minutes @ ..60])) if zone.starts_with('-') => -(hours * 60 + minutes),
        _ => return false,
    };
    // A leap second comes only in the last minute of a day in UTC.
    let is_leap_second = second == 60 && (hour * 60 + minute - ahead + 1) % (24 * 60) == 0;
    is_digits(fraction) && (second < 60 || is_leap_second)
}

fn is_duration(text: &str) -> bool {
    // Counts with units that follow each other in `order`, none skipped.
    let is_run = |part: &str, order: &str| {
        let unit = |field: &str| {
            field.chars().last().filter(|unit| is_digits(&field[..field.len() - unit.len_utf8()]))
        };
        let units: Option<String> = part.split_inclusive(|c: char| !c.is_ascii_digit()).map(unit).collect();
        units.is_some_and(|units| !units.is_empty() && order.contains(&units))
    };
    text.strip_prefix('P').is_some_and(|text| match text.split_once('T') {
        Some((date, time)) => (date.is_empty() || is_run(date, "YMD")) && is_run(time, "HMS"),
        None => is_run(text, "YMD") || is_run(text, "W"),
    })
}

fn is_email(text: &str) -> bool {
    text.rsplit_once('@').is_some_and(|(local, domain)| {
        let is_domain = match domain.strip_prefix('[').and_then(|literal| literal.strip_suffix(']')) {
            Some(literal) => literal
                .strip_prefix("IPv6:")
                .map_or(literal.parse::<Ipv4Addr>().is_ok(), |address| address.parse::<Ipv6Addr>().is_ok()),
            None => is_hostname(domain),
        };
        is_domain && local.is_ascii() && EmailAddress::is_valid_local_part(local)
    })
}

pub fn is_hostname(text: &str) -> bool {
    const LABEL_BYTES: usize = 63;
    const HOSTNAME_BYTES: usize = 253;
    let is_label = |label: &str| {
        (1..=LABEL_BYTES).contains(&label.len())
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    text.len() <= HOSTNAME_BYTES && text.split('.').all(is_label)
}

pub fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}
