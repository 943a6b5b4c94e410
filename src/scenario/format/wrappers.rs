//! Finds a link's keys inside what mail, chat and Markdown put around them.

use crate::scenario::keys;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use percent_encoding::percent_decode_str;

/// Keys that sites add to count clicks.
pub const TRACKERS: &[&str] = &["utm_", "fbclid", "gclid", "msclkid", "mc_cid", "mc_eid"];
const PUNCTUATION: &str = "<>\"'()[].,;:!?“”‘’«»`*_~ \n\t";
/// How many words after a link may still belong to its last value, as in `per=n ln n`.
const MAX_WORDS: usize = 3;

pub fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

/// Keys with nothing around them and nothing encoded, as a program gives them.
pub fn bare(text: &str) -> Option<&str> {
    let keys = text.strip_prefix('#').unwrap_or(text);
    let is_word = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_sign = |byte: &u8| matches!(byte, b'=' | b'&' | b':' | b',' | b'-' | b'@');
    let bytes = keys.as_bytes();
    let is_plain = bytes.iter().all(|byte| is_word(byte) || is_sign(byte));
    (is_plain && is_word(bytes.first()?) && is_word(bytes.last()?)).then_some(keys)
}

/// The texts that may be the link's `key=value&…`, longest first. There are several when words
/// follow the link, since a value that was typed by hand may have words of its own.
pub fn candidates(text: &str) -> Vec<String> {
    let text = unquoted(text);
    let link = enclosed(&text).unwrap_or(&text);
    let mut ends =
        if link.contains('#') || link.contains("://") { word_starts(link) } else { Vec::new() };
    ends.push(link.len());
    let keys = |&end: &usize| {
        let address = link[..end].replace('\n', "").replace("\\&", "&").replace("\\_", "_");
        let address = address.trim_end_matches(|c| PUNCTUATION.contains(c));
        let address = address.trim_start_matches(|c| c != '?' && PUNCTUATION.contains(c));
        let keys = fragment(&without_proofpoint(address).unwrap_or_else(|| address.into()));
        TRACKERS.iter().fold(keys, |keys, key| keys.replace(&format!("?{key}"), &format!("&{key}")))
    };
    ends.iter().rev().map(keys).collect()
}

/// Without the `>` of a quoted mail, or the `=3D` and `=` of a raw one.
fn unquoted(text: &str) -> String {
    let quoted_printable = ["#v=3D", "algorithm=3D"].iter().any(|sign| text.contains(sign));
    let lines = text.lines().map(|line| {
        let line = line.trim_start_matches(['>', ' ', '\t', '\u{feff}']).trim_end();
        if quoted_printable { line.trim_end_matches('=') } else { line }
    });
    let text = lines.collect::<Vec<_>>().join("\n");
    if quoted_printable { text.replace("=3D", "=") } else { text }
}

/// The address in Markdown's `[text](address)`, HTML's `href="address"`, Slack's `<address|text>`
/// or Outlook's `text<address>`. The text may be a shortened copy of it.
fn enclosed(text: &str) -> Option<&str> {
    let wrappers: [(&str, &[char]); 3] =
        [("](", &[')', '"']), ("href=\"", &['"']), ("<", &['>', '|'])];
    wrappers.into_iter().find_map(|(open, close)| {
        let inner = text.split(open).skip(1).filter_map(|rest| Some(rest.split_once(close)?.0));
        inner.into_iter().find(|inner| {
            let first = inner.split(' ').next().unwrap_or("");
            (first.contains('#') || first.contains("://"))
                && first.contains(['=', '%', '-', '*'])
                && first.contains(['#', '?', '*'])
        })
    })
}

/// Where each of the first few words after the link's last key starts.
fn word_starts(link: &str) -> Vec<usize> {
    let is_key = |at: &usize| {
        let before =
            link[..*at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_\n".contains(c));
        before.len() < *at && before.ends_with(['&', '#', '?', ';'])
    };
    let keys = link.match_indices('=').map(|(at, _)| at);
    let Some(mut at) = keys.rev().find(is_key).or(link.find("://")) else { return Vec::new() };
    let mut starts = Vec::new();
    let mut previous = "";
    // Whether the line before ended in a digit and this one starts with digits alone.
    let mut may_be_split = false;
    for piece in link[at..].split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        let is_date = word.starts_with(|c: char| c.is_ascii_digit())
            && (word.matches('/').count() == 2
                || word.find('-') == Some(4) && word.matches('-').count() == 2
                || !word.contains(['-', ',']) && word.contains(':'));
        let is_number = word.starts_with(|c: char| c.is_ascii_digit()) && !is_date;
        if previous.is_empty() || word.is_empty() {
            // The first piece is the value itself.
        } else if is_number
            || word.starts_with([',', '@', '%'])
            || (word.len() > 1 && word.starts_with(['-', '.', ':']))
        {
            // A number after a comma or on a wrapped line continues the value.
            let continues = previous.trim_end().ends_with([',', '=']) || previous.ends_with('\n');
            may_be_split = !previous.trim_end().ends_with([',', '='])
                && word.bytes().all(|byte| byte.is_ascii_digit());
            if !continues || !starts.is_empty() {
                break;
            }
        } else if may_be_split || starts.len() > MAX_WORDS {
            break;
        } else {
            starts.push(at);
        }
        previous = if word.is_empty() { previous } else { piece };
        at += piece.len();
    }
    starts
}

/// The address that Proofpoint's URL Defense has rewritten, in its second or third format.
fn without_proofpoint(address: &str) -> Option<String> {
    let after = address.split_once("urldefense.")?.1;
    if let Some((_, query)) = after.split_once("/v2/url?u=") {
        return Some(decoded(&query.split('&').next()?.replace('-', "%").replace('_', "/")));
    }
    // Each `*` stands for the next character of a list in base 64, and `**X` for several.
    let (inner, list) = after.split_once("/v3/__")?.1.split_once("__;")?;
    let list =
        String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(list.split('!').next()?).ok()?).ok()?;
    let mut list = list.chars();
    let mut inner = inner.chars().peekable();
    let mut address = String::new();
    while let Some(c) = inner.next() {
        match c {
            '*' if inner.next_if_eq(&'*').is_some() => {
                let run = base64::alphabet::URL_SAFE.as_str().find(inner.next()?)? + 2;
                address.extend(list.by_ref().take(run));
            }
            '*' => address.push(list.next()?),
            _ => address.push(c),
        }
    }
    Some(address)
}

/// Whether a place is in the value of one of our keys, as the `#` of a program's comment is.
fn is_in_own_value(address: &str, at: usize) -> bool {
    let pair = address[..at].rsplit(['&', '?']).next().and_then(|pair| pair.split_once('='));
    pair.is_some_and(|(key, _)| keys::is_key(key))
}

/// The part of an address that holds the keys.
fn fragment(address: &str) -> String {
    // A redirector carries the whole link, encoded, as one of its own values.
    let carried = address.find("%23").filter(|&at| {
        !address.contains('#')
            && !is_in_own_value(address, at)
            && address[at..].split('&').next().is_some_and(|inner| !inner.contains('='))
    });
    let inner = carried.and_then(|at| address[at..].split('&').next());
    let mut address = inner.unwrap_or(address).trim_end_matches('#').to_string();
    // A link that was passed through another link has had its own signs encoded, perhaps twice.
    for _ in 0..2 {
        let keys = address.split_once('#').map_or(&address[..], |parts| parts.1);
        if !keys.contains('=') {
            address = decoded(&address);
        }
    }
    let first_key = address.find('=').unwrap_or(address.len());
    let hash = address.match_indices('#').find(|(at, _)| !address[..*at].ends_with('&'));
    let is_page = address.contains("://") || address.ends_with(".html");
    let starts = match hash {
        Some((at, _)) if at < first_key || address[..at].contains(['/', '?']) => at + 1,
        _ => match (address[..first_key].find("%23"), address[..first_key].rfind('?')) {
            (Some(at), _) => at + 3,
            (_, Some(at)) => at + 1,
            _ if is_page && first_key == address.len() => address.len(),
            _ => 0,
        },
    };
    let keys = address[starts..].trim_start_matches(['#', '?', '/']);
    let in_query = address.starts_with('?') || address[..starts].ends_with('?');
    if !in_query {
        return keys.into();
    }
    // `index.html?v=20270101` makes a browser load the page afresh. No format has such a number.
    let is_stamp =
        |part: &&str| part.strip_prefix("v=").is_some_and(|v| v.len() > 2 || !keys.contains('&'));
    keys.split('&').filter(|part| !is_stamp(part)).collect::<Vec<_>>().join("&")
}
