//! One thing that a student has sent. These are kept between visits, in place of the files.

use super::flags::Paper;
use crate::homework::hand_in::{HandIn, Unreadable};
use crate::homework::marks::Marks;
use crate::homework::student::hash;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Sent {
    /// The file, and the row with its other cells.
    pub source: String,
    pub origin: Origin,
    pub content: Content,
}

/// Pasted text and the class list can be replaced, and then what came from them goes.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    File,
    Pasted,
    List,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Content {
    HandIn(Answers),
    /// Something that may have been a hand-in, and the id in it.
    Unreadable {
        why: String,
        student: Option<String>,
    },
    /// Words with no hand-in among them, and how they start.
    Note(String),
    /// An empty file or text box.
    Empty,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Answers {
    pub student: String,
    /// The text of the hand-in's file.
    pub file: String,
    /// It is a program by itself, whose id is only the name of its file.
    pub is_bare: bool,
    /// `None` until it has been marked by the sheet as that is now.
    pub marked: Option<Result<Marked, String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Marked {
    pub marks: Marks,
    pub paper: Paper,
    pub has_spare_answers: bool,
}

impl Content {
    pub fn unreadable(why: &str) -> Self {
        Self::Unreadable { why: why.into(), student: None }
    }

    pub fn of(hand_in: Result<HandIn, Unreadable>, is_bare: bool) -> Self {
        match hand_in {
            Ok(hand_in) => {
                let file = hand_in.to_file();
                Self::HandIn(Answers { student: hand_in.student, file, is_bare, marked: None })
            }
            Err(Unreadable { error, student }) => Self::Unreadable { why: error.message, student },
        }
    }
}

impl Sent {
    pub fn answers(&self) -> Option<&Answers> {
        match &self.content {
            Content::HandIn(answers) => Some(answers),
            _ => None,
        }
    }

    pub fn marked(&self) -> Option<&Marked> {
        self.answers()?.marked.as_ref()?.as_ref().ok()
    }

    /// The id that is written in it.
    pub fn claimed_id(&self) -> Option<&str> {
        match &self.content {
            Content::HandIn(answers) => Some(&answers.student),
            Content::Unreadable { student, .. } => student.as_deref(),
            Content::Note(_) | Content::Empty => None,
        }
    }

    /// Why it has no marks, in whole sentences.
    pub fn why_unmarked(&self) -> String {
        match &self.content {
            Content::HandIn(Answers { marked: Some(Err(why)), .. }) => why.clone(),
            Content::HandIn(_) => "It has not been marked.".into(),
            Content::Unreadable { why, .. } => why.clone(),
            Content::Note(start) => format!("It has no hand-in, only the words \"{start}\"."),
            Content::Empty => "It is empty.".into(),
        }
    }

    /// A name that stays the same when other things are added, and changes with the content.
    pub fn key(&self) -> String {
        let content = self.answers().map_or_else(|| self.why_unmarked(), |it| it.file.clone());
        // A pasted hand-in's source has its place in the text, which an edit may change.
        let source = if self.origin == Origin::Pasted { "" } else { &self.source };
        format!("{:08x}{:08x}", hash(&[source, &content]), hash(&[&content, source]))
    }
}
