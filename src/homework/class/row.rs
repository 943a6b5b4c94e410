//! One student's row: the marks of the hand-in that counts, with the lecturer's own decisions.

use super::names::key;
use super::owners::{Item, Student};
use super::roster::Member;
use super::sent::{Content, Marked};
use crate::homework::marks::{self, MarkStatus, QuestionMark};
use crate::text::{counted, listed};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use tsify::Tsify;

/// A student, or a file that is nobody's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    /// The id. Blank if it cannot be told.
    pub student: String,
    /// From the class list, or from the course system.
    pub name: String,
    pub status: RowStatus,
    /// Of the questions that are marked. It is final only if the status is `marked`.
    #[tsify(type = "number | null")]
    pub score: Option<f64>,
    pub out_of: f64,
    /// Why the status is not `marked`, or what else a person may want to look at.
    pub reason: String,
    /// Signs of copying.
    pub flags: Vec<String>,
    /// Empty if no hand-in could be marked.
    pub questions: Vec<RowMark>,
    /// The file with the hand-in that counts, and the row in it.
    pub source: String,
    /// What else the student has sent.
    pub others: Vec<Other>,
    /// The different hand-ins, if there are several.
    pub versions: Vec<Version>,
    /// Whether it is in doubt whose work the hand-in is, unless the lecturer accepts it.
    pub needs_accepting: bool,
    /// The lecturer's comment on the whole.
    pub comment: String,
    /// What the lecturer's decisions about this row are filed under.
    pub key: String,
    /// The place on the class list.
    #[serde(skip)]
    pub member: Option<usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum RowStatus {
    /// The score is final.
    Marked,
    /// A person must mark a question, or say whose the hand-in is.
    Check,
    /// A person must choose among different hand-ins.
    Duplicate,
    /// Nothing that was sent could be marked.
    Unreadable,
    #[default]
    Missing,
}

/// The mark for one answer, and what the lecturer has made of it.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RowMark {
    #[serde(flatten)]
    pub mark: QuestionMark,
    /// The question's fingerprint.
    pub question: String,
    /// The points that count: the lecturer's, or else `score`. None while a person must decide.
    #[tsify(type = "number | null")]
    pub points: Option<f64>,
    pub is_by_hand: bool,
    pub comment: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Other {
    pub source: String,
    pub what: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Version {
    pub key: String,
    pub source: String,
    pub score: f64,
}

/// What the lecturer has decided about one answer, or about a whole row.
#[derive(Debug, Clone, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Decision {
    /// A row's or a version's.
    pub key: String,
    /// The question's fingerprint. Blank for the whole row.
    pub question: String,
    /// For a whole row, it counts only if no hand-in could be marked.
    pub points: Option<f64>,
    pub comment: String,
    /// This hand-in is the student's own, and is the one that counts.
    pub accepted: bool,
}

/// All that rows are made from, besides the students.
pub struct Context<'a> {
    pub fingerprints: Vec<String>,
    pub out_of: f64,
    /// By key, and then by question.
    pub decisions: HashMap<&'a str, HashMap<&'a str, &'a Decision>>,
}

/// A hand-in with its exact copies.
struct Candidate<'a> {
    item: &'a Item<'a>,
    marked: &'a Marked,
    key: String,
}

impl Context<'_> {
    fn decision(&self, key: &str, question: &str) -> Option<&Decision> {
        self.decisions.get(key)?.get(question).copied()
    }

    fn is_accepted(&self, candidate: &Candidate) -> bool {
        self.decision(&candidate.key, "").is_some_and(|decision| decision.accepted)
    }

    /// The row, and the hand-in that it has the marks of.
    pub fn row<'a>(
        &self,
        student: &'a Student,
        member: Option<&Member>,
    ) -> (Row, Option<&'a Marked>) {
        let candidates = self.candidates(student);
        let accepted = candidates.iter().find(|candidate| self.is_accepted(candidate));
        let shown = accepted.or(candidates.first());
        let main = shown.map(|candidate| candidate.item).or_else(|| most_telling(student));
        let listed_id = member.map(|member| &member.id[..]).filter(|id| !id.is_empty());
        let own_id = main.filter(|item| !item.is_foreign).and_then(|item| item.id);
        let mut row = Row {
            student: listed_id.or(own_id).or(member.map(|it| &it.address[..])).unwrap_or("").into(),
            name: student.name.clone(),
            out_of: self.out_of,
            source: main.map_or("", |item| &item.sent.source).into(),
            others: others(student, main, &candidates),
            member: student.member,
            ..Row::default()
        };
        match shown {
            Some(shown) => {
                self.fill(&mut row, shown, &candidates);
                if student
                    .items
                    .iter()
                    .any(|item| item.id.is_some() && item.sent.marked().is_none())
                {
                    row.reason = format!("{} Another hand-in could not be marked.", row.reason)
                        .trim()
                        .into();
                }
            }
            None => self.fill_without_marks(&mut row, main, member),
        }
        row.comment = self.decision(&row.key, "").map_or("", |it| it.comment.trim()).into();
        (row, shown.map(|candidate| candidate.marked))
    }

    /// The different hand-ins, with those first that are beyond doubt.
    fn candidates<'a>(&self, student: &'a Student) -> Vec<Candidate<'a>> {
        let is_bare = |item: &Item| item.sent.answers().is_some_and(|answers| answers.is_bare);
        let mut items = Vec::from_iter(&student.items);
        items.sort_by_key(|item| (item.is_foreign, !item.doubts.is_empty(), is_bare(item)));
        let mut candidates: Vec<Candidate> = Vec::new();
        for item in items {
            let Some(marked) = item.sent.marked() else { continue };
            let is_copy_of = |first: &&mut Candidate| {
                let mut answers = marked.marks.questions.iter().zip(&first.marked.marks.questions);
                if is_bare(item) {
                    return answers
                        .all(|(own, theirs)| own.answer.is_empty() || own.answer == theirs.answer);
                }
                item.id.map(key) == first.item.id.map(key)
                    && answers.all(|(own, theirs)| own == theirs)
            };
            let key = item.sent.key();
            match candidates.iter_mut().find(is_copy_of) {
                // The lecturer may have decided before the other copy came.
                Some(first) if !self.decisions.contains_key(&first.key[..]) => {
                    if self.decisions.contains_key(&key[..]) {
                        first.key = key;
                    }
                }
                Some(_) => {}
                None => candidates.push(Candidate { item, marked, key }),
            }
        }
        candidates
    }

    fn marks(&self, candidate: &Candidate) -> Vec<RowMark> {
        let questions = candidate.marked.marks.questions.iter().zip(&self.fingerprints);
        let row_mark = |(mark, question): (&QuestionMark, &String)| {
            let decision = self.decision(&candidate.key, question);
            let by_hand = decision.and_then(|it| it.points_within(mark.out_of.into()));
            let own = (!mark.status.is_open()).then_some(mark.score);
            RowMark {
                mark: mark.clone(),
                question: question.clone(),
                points: by_hand.or(own),
                is_by_hand: by_hand.is_some(),
                comment: decision.map_or("", |it| it.comment.trim()).into(),
            }
        };
        questions.map(row_mark).collect()
    }

    fn fill(&self, row: &mut Row, shown: &Candidate, candidates: &[Candidate]) {
        row.key = shown.key.clone();
        row.questions = self.marks(shown);
        row.score = Some(total(&row.questions));
        let mut doubts = shown.item.doubts.clone();
        if shown.marked.has_spare_answers {
            doubts.push("It has more answers than the sheet has questions.".into());
        }
        row.needs_accepting = !doubts.is_empty();
        if candidates.len() > 1 {
            row.versions.extend(candidates.iter().map(|candidate| Version {
                key: candidate.key.clone(),
                source: candidate.item.sent.source.clone(),
                score: total(&self.marks(candidate)),
            }));
        }
        // Where every version earns the same, there is nothing to choose.
        // A text is marked in one version only, so its words are compared in place of its points.
        let points = |candidate| {
            let marks = self.marks(candidate).into_iter();
            Vec::from_iter(
                marks.filter(|it| it.mark.status != MarkStatus::Waiting).map(|it| it.points),
            )
        };
        let rivals =
            candidates.iter().filter(|other| !other.item.is_foreign || shown.item.is_foreign);
        let differs = |other| points(other) != points(shown) || texts(other) != texts(shown);
        let must_choose = !self.is_accepted(shown) && rivals.clone().any(differs);

        let mut reasons = Vec::new();
        if must_choose {
            let versions = counted(rivals.count() as u64, "different hand-in");
            reasons.push(format!("This student has {versions}. Choose the one that counts."));
            row.score = None;
        }
        let open = row.questions.iter().zip(1..).filter(|(mark, _)| mark.points.is_none());
        let open = Vec::from_iter(open.map(|(_, number)| format!("Q{number}")));
        if !open.is_empty() {
            reasons.push(format!("Mark {} by hand.", listed(open)));
        }
        if !self.is_accepted(shown) {
            reasons.extend(doubts);
        }
        row.reason = reasons.join(" ");
        row.status = if must_choose {
            RowStatus::Duplicate
        } else if reasons.is_empty() {
            RowStatus::Marked
        } else {
            RowStatus::Check
        };
    }

    fn fill_without_marks(&self, row: &mut Row, main: Option<&Item>, member: Option<&Member>) {
        row.key = match (member, main) {
            (Some(member), _) => {
                member.identity().unwrap_or_else(|| format!("{} {}", member.name, member.row))
            }
            (None, main) => main.map(|item| item.sent.key()).unwrap_or_default(),
        };
        row.score = self.decision(&row.key, "").and_then(|it| it.points_within(self.out_of));
        let is_known = !row.student.is_empty() || !row.name.is_empty();
        match main {
            _ if row.score.is_some() => row.status = RowStatus::Marked,
            Some(item) if !(is_known && matches!(item.sent.content, Content::Empty)) => {
                row.status = RowStatus::Unreadable;
                row.reason = item.sent.why_unmarked();
            }
            Some(_) => row.reason = "Only an empty file or text box was handed in.".into(),
            None => row.reason = "No hand-in was found.".into(),
        }
    }
}

impl Decision {
    /// The points of a question may have been lowered since.
    fn points_within(&self, out_of: f64) -> Option<f64> {
        self.points.filter(|points| (0.0..=out_of).contains(points))
    }
}

fn total(marks: &[RowMark]) -> f64 {
    marks::total(marks.iter().filter_map(|mark| mark.points))
}

/// The answers that only the lecturer can mark.
fn texts<'a>(candidate: &Candidate<'a>) -> Vec<&'a str> {
    let marks = candidate.marked.marks.questions.iter();
    marks.filter(|mark| mark.status == MarkStatus::Waiting).map(|mark| &mark.answer[..]).collect()
}

/// Of things that have no marks, the one that was most likely meant as the hand-in.
fn most_telling<'a>(student: &'a Student) -> Option<&'a Item<'a>> {
    student.items.iter().min_by_key(|item| match item.sent.content {
        Content::HandIn(_) | Content::Unreadable { student: Some(_), .. } => 0,
        Content::Unreadable { .. } => 1,
        Content::Note(_) => 2,
        Content::Empty => 3,
    })
}

fn others(student: &Student, main: Option<&Item>, candidates: &[Candidate]) -> Vec<Other> {
    let is_main = |item: &Item| main.is_some_and(|main| std::ptr::eq(main, item));
    let other = |item: &Item| {
        let is_version = candidates.iter().any(|candidate| std::ptr::eq(candidate.item, item));
        let what = match item.sent.marked() {
            Some(_) if item.is_foreign => item.doubts.join(" "),
            Some(_) if is_version => "It has other answers.".into(),
            Some(_) => "It is a copy.".into(),
            None => item.sent.why_unmarked(),
        };

        Other { source: item.sent.source.clone(), what }
    };
    student.items.iter().filter(|item| !is_main(item)).map(other).collect()
}
