//! A sheet of questions, as a file or a link.

use super::student::hash;
#[cfg(feature = "web")]
use crate::drivers::exercise::program;
use crate::drivers::exercise::{Kind, tested};
#[cfg(feature = "web")]
use crate::engine::Labels;
use crate::scenario::keys::shapes_run;
use crate::scenario::{self, MAX_LINK_BYTES, check_version, entries, unwrapped};
use crate::text::{excerpt, joined};
use crate::{Error, Result, Scenario};
use serde_json::value::RawValue;

pub const MAX_QUESTIONS: usize = 50;
const MAX_TITLE_CHARACTERS: usize = 200;
#[cfg(feature = "web")]
const USUAL_ASK: &str = "net.time";

/// A sheet of questions.
#[derive(Debug, Clone)]
pub struct Assignment {
    /// Its name, as plain text.
    pub title: String,
    /// Each student's labels are drawn from it. A file that has none takes it from the title.
    pub seed: u32,
    /// Each is a scenario with `exercise`.
    pub questions: Vec<Scenario>,
}

/// Says which question an error is about.
pub fn in_question(at: usize, error: Error) -> Error {
    Error {
        message: format!("Question {}: {}", at + 1, error.message),
        readings: Vec::new(),
        ..error
    }
}

/// A JSON string's text, or any other value as it was written.
pub fn text_of(value: &RawValue) -> String {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().into())
}

pub fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("plain text")
}

/// The keys and values that no correction may change: the kind, the run and the variant.
fn identity(question: &Scenario) -> Vec<&str> {
    let is_text = |key| key == "program" && Kind::of(question) == Some(Kind::Program);
    let is_demand = |key| is_text(key) || key == "without";
    let counts = |key| ["exercise", "variant"].contains(&key) || shapes_run(key) && !is_demand(key);
    let mut keys = Vec::from_iter(question.keys().filter(|pair| counts(pair.0)));
    keys.sort();
    keys.into_iter().flat_map(|pair| [pair.0, pair.1]).collect()
}

/// Questions that differ only in their words or demands each get a variant from those. Their order
/// could not tell them apart: once it changed, each would be marked on the other's answer.
fn told_apart(questions: Vec<Scenario>) -> Result<Vec<Scenario>> {
    let whole = |question: &Scenario| {
        let mut keys = Vec::from_iter(question.keys());
        // Hidden tests can be added later, and the students' copy lacks them.
        keys.retain(|pair| !["hidden", "withheld"].contains(&pair.0));
        hash(&Vec::from_iter(keys.into_iter().flat_map(|pair| [pair.0, pair.1])))
    };
    let known = Vec::from_iter(questions.iter().map(|it| (hash(&identity(it)), whole(it))));
    let named = questions.into_iter().zip(&known).map(|(question, own)| {
        match known.iter().any(|other| other.0 == own.0 && other.1 != own.1) {
            true => question.with(&[("variant", &own.1.to_string())]),
            false => Ok(question),
        }
    });
    named.collect()
}

impl Assignment {
    /// Reads a JSON object, or a link that has the key `assignment`.
    pub fn from_file(text: &str) -> Result<Self> {
        let refuse =
            |why: &str| Error::new("assignment", format!("This is not an assignment: {why}."));
        if text.starts_with("PK") || text.starts_with("<!doctype") {
            return Err(refuse(
                "it is a page or a package. Open it in the Homework view, and save its sheet file",
            ));
        } else if text.len() > 2 * MAX_LINK_BYTES {
            return Err(refuse("it is over the limit of 1 MB"));
        }
        let keys = scenario::read_keys(text).unwrap_or_default();
        let carried = keys.into_iter().find(|pair| pair.0 == "assignment").map(|pair| pair.1);
        let json = unwrapped(carried.as_deref().unwrap_or(text));
        if !json.starts_with('{') {
            let damage = text.contains("assignment=").then(|| scenario::read_keys(text).err());
            let other = || refuse("it should hold one JSON object, with a title and questions");
            return Err(damage.flatten().unwrap_or_else(other));
        } else if json.len() > MAX_LINK_BYTES {
            return Err(refuse("it is over the limit of 1 MB"));
        }
        let mut entries =
            entries(json).map_err(|error| refuse(&format!("its JSON is broken ({error})")))?;
        entries.retain(|entry| entry.1.get() != "null");
        let mut take = |key: &str| {
            let at = entries.iter().position(|entry| entry.0.trim().eq_ignore_ascii_case(key))?;
            Some(entries.remove(at).1)
        };
        take("v").map(|version| check_version(&text_of(version))).transpose()?;
        let listed = take("questions").and_then(|list| serde_json::from_str(list.get()).ok());
        let listed: Vec<&RawValue> = listed.ok_or_else(|| refuse("it has no list of questions"))?;
        let title = take("title").map(text_of).unwrap_or_default().trim().to_string();
        let seed = match take("seed").map(text_of) {
            Some(seed) => (scenario::read_count(&seed).ok().and_then(|seed| seed.try_into().ok()))
                .ok_or_else(|| Error::value("seed", &seed, "use a whole number below 2^32."))?,
            None => hash(&[&title]),
        };
        take("id");
        if let Some((key, value)) = entries.first() {
            let cure = "an assignment has the keys v, title, seed and questions, each once.";
            return Err(Error::value(&excerpt(key), value.get(), cure));
        } else if title.chars().count() > MAX_TITLE_CHARACTERS {
            return Err(Error::value("title", &title, "use 200 characters or fewer."));
        } else if listed.len() > MAX_QUESTIONS {
            return Err(Error::new("questions", "An assignment has at most 50 questions."));
        }
        let read = |question: &RawValue| {
            let question = Scenario::from_pairs(scenario::read_keys(&text_of(question))?)?;
            Kind::needed(&question).map(|_| question)
        };
        let questions = (listed.into_iter().enumerate())
            .map(|(at, question)| read(question).map_err(|error| in_question(at, error)));
        Ok(Self { title, seed, questions: told_apart(questions.collect::<Result<_>>()?)? })
    }

    /// The text of its file, with one question on each line.
    pub fn to_file(&self) -> String {
        let line = |it: &Scenario| {
            format!("\n    {}", serde_json::to_string(&it.to_json()).expect("plain data"))
        };
        format!(
            "{{\n  \"v\": 1,\n  \"title\": {},\n  \"seed\": {},\n  \"questions\": [{}\n  ]\n}}\n",
            quoted(&self.title),
            self.seed,
            joined(self.questions.iter().map(line), ",")
        )
    }

    /// `#v=1&…`, which opens the sheet for a student.
    pub fn to_link(&self) -> Result<String> {
        Scenario::from_pairs(vec![("assignment".into(), self.for_students().to_file())])?.to_link()
    }

    /// The sheet without its hidden tests. It gives each student the same questions.
    pub fn for_students(&self) -> Self {
        let questions = self.questions.iter().map(tested::without_hidden_tests).collect();
        Self { questions, ..self.clone() }
    }

    /// Why it cannot be a SCORM package, in which the student's own browser works out the score.
    #[cfg(feature = "web")]
    pub(crate) fn scorm_refusal(&self) -> Option<String> {
        let number = |test: fn(&Scenario) -> bool| Some(self.questions.iter().position(test)? + 1);
        if let Some(number) = number(tested::has_hidden_tests) {
            return Some(format!(
                "SCORM cannot keep the hidden tests of question {number}: the student's own browser works out the score. Use the offline page, or make those tests visible."
            ));
        }
        number(|question| Kind::of(question) == Some(Kind::Text)).map(|number| {
            format!(
                "SCORM sends only a score, so you could not read and mark question {number}. Use the offline page, or remove that question."
            )
        })
    }

    /// What a student's labels are drawn from, and what ties an answer to its question. It leaves
    /// out all that a lecturer may correct later: the wording, the points, the demands and the order.
    pub(super) fn fingerprints(&self) -> Vec<String> {
        let seed = self.seed.to_string();
        let mut fingerprints = Vec::new();
        for question in &self.questions {
            let mut parts = identity(question);
            parts.push(&seed);
            let mut fingerprint = format!("{:08x}", hash(&parts));
            // The same question may be asked twice, with other labels.
            while fingerprints.contains(&fingerprint) {
                fingerprint = format!("{:08x}", hash(&[&fingerprint]));
            }
            fingerprints.push(fingerprint);
        }
        fingerprints
    }

    /// A name to keep a student's answers under. It stays the same when the sheet is corrected.
    #[cfg(feature = "web")]
    pub(crate) fn id(&self) -> String {
        format!("{:08x}", self.seed)
    }
}

/// A scenario as it may be handed out: without hidden tests, of its own or in a sheet that it carries.
#[cfg(feature = "web")]
pub fn handed_out(scenario: &Scenario) -> Result<Scenario> {
    let scenario = tested::without_hidden_tests(scenario);
    // Any other sheet keeps its text, even one that cannot be read.
    let may_have_tests = |text: &&str| text.to_ascii_lowercase().contains("hidden");
    let Some(text) = scenario.get("assignment").filter(may_have_tests) else { return Ok(scenario) };
    let sheet = Assignment::from_file(text)?.for_students().to_file();
    scenario.with(&[("assignment", &sheet)])
}

/// A scenario from the playground as a question, without what is only shown or gives the answer away.
#[cfg(feature = "web")]
pub fn as_question(scenario: &Scenario, kind: &str, own_labels: bool) -> Result<Scenario> {
    let kind = Kind::named(kind)?;
    let mut kept = vec!["exercise", "prompt", "points", "positions", "camera", "layers"];
    kept.extend(kind.info().options.iter().map(|option| option.key));
    let mut changes = vec![("exercise", kind.id())];
    let network = scenario.network();
    let elects = scenario.get("elect");
    let is_new = Kind::of(scenario) != Some(Kind::Program);
    if kind == Kind::Program {
        kept.extend(["vary", "failures", "crashes", "restarts"]);
        // The lecturer's own algorithm goes, and the question asks for what that did.
        let lost = |key: &&str| shapes_run(key) && !program::KEPT.contains(key) && *key != "v";
        let lost = scenario.keys().map(|pair| pair.0).filter(lost);
        if is_new {
            changes.extend(lost.filter(|&key| key != "topology").map(|key| (key, "")));
            changes.extend(program::demands_of(scenario));
        }
        if scenario.get("topology").is_none() {
            changes.push(("topology", &network));
        }
    } else if !is_new {
        if scenario.setup().spec().is_program() || matches!(elects, Some("any" | "none")) {
            changes.push(("elect", ""));
        }
        if !scenario.setup().spec().is_program() {
            changes.extend([("ports", ""), ("without", "")]);
        }
    }
    if kind == Kind::Value && scenario.get("ask").is_none() {
        changes.push(("ask", USUAL_ASK));
    }
    let shown =
        scenario.keys().map(|pair| pair.0).filter(|key| !shapes_run(key) && !kept.contains(key));
    changes.extend(shown.map(|key| (key, "")));
    let mut question = scenario.with(&changes)?;
    let is_listed = matches!(question.setup().labels, Labels::Listed { .. });
    if is_listed && (own_labels || kind == Kind::Formula) {
        question = question.unlabelled(question.setup().nodes())?;
    }
    if kind == Kind::Formula && question.get("labels").is_none() {
        question = question.changed(|keys| keys.run.labels = Some(Labels::Descending))?;
    }
    Ok(question)
}
