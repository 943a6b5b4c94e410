//! `{P8}` in a prompt or in `ask` names the node with label 8. On a sheet, each student's node of
//! the same rank takes its place.

use crate::Scenario;

/// Rewrites each `{P8}`. One for which `rename` gives nothing stays as it is.
fn rewritten(text: &str, mut rename: impl FnMut(i64) -> Option<String>) -> String {
    let mut pieces = text.split('{');
    let mut result = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let renamed = piece.split_once('}').and_then(|(name, rest)| {
            let label = name.trim().strip_prefix(['P', 'p'])?.parse().ok()?;
            Some(rename(label)? + rest)
        });
        result += &renamed.unwrap_or_else(|| format!("{{{piece}"));
    }
    result
}

/// The label in `own` that has the rank which `label` has in `asked`.
fn counterpart(asked: &Scenario, own: &Scenario, label: i64) -> Option<i64> {
    asked.setup().label_of(label)?;
    let mut labels = own.values();
    labels.sort_unstable();
    labels.get(asked.rank_of_value(label)).copied()
}

/// `own` is `asked` with other labels, or `asked` itself. Its prompt gets names such as P412, and
/// its `ask` gets bare labels.
pub fn filled_in(asked: &Scenario, own: &Scenario) -> Scenario {
    let fill = |text: &Option<String>, prefix: &str| {
        let rename = |label| Some(format!("{prefix}{}", counterpart(asked, own, label)?));
        text.as_deref().map(|text| rewritten(text, rename))
    };
    own.noting(|keys| {
        keys.exercise.prompt = fill(&keys.exercise.prompt, "P");
        keys.exercise.ask = fill(&keys.exercise.ask, "");
    })
}

/// A prompt as it is shown, with P8 for `{P8}`.
pub fn in_prompt(question: &Scenario, prompt: &str) -> String {
    rewritten(prompt, |label| question.setup().label_of(label).map(|_| format!("P{label}")))
}

/// Refuses a name that fits no node.
#[cfg(feature = "web")]
pub fn check(question: &Scenario) -> crate::Result<()> {
    let keys = &question.given().exercise;
    for (key, text) in [("prompt", &keys.prompt), ("ask", &keys.ask)] {
        let mut unknown = None;
        rewritten(text.as_deref().unwrap_or_default(), |label| {
            if question.setup().label_of(label).is_none() {
                unknown = Some(label);
            }
            None
        });
        if let Some(label) = unknown {
            let mut labels = question.values();
            labels.sort_unstable();
            let names = crate::text::listed(labels.iter().map(|label| format!("{{P{label}}}")));
            return Err(crate::Error::new(key, format!("{{P{label}}} is no node. Use {names}.")));
        }
    }
    Ok(())
}
