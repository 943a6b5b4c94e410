//! Sheets, answers and hand-ins. An assignment crosses as the text of its file, or as a link.

use super::values::{Given, Js, Keys, from_typed, keys_of, plain, scenario_of, typed};
use crate::drivers::exercise::{Answer, Kind};
use crate::homework::class::{self, Class as Marking, ClassMarks};
use crate::homework::{self, Assignment, HandIn, Marks};
use crate::{Error, Scenario};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// An assignment, as the builder holds it.
#[derive(Serialize, Tsify)]
pub struct Sheet {
    title: String,
    seed: u32,
    questions: Vec<Keys>,
    /// A name to keep answers under. It stays the same when the sheet is corrected.
    id: String,
}

/// A hand-in, in both its forms.
#[derive(Serialize, Tsify)]
pub struct WrittenHandIn {
    file: String,
    line: String,
}

#[derive(Serialize, Tsify)]
pub struct Answers {
    student: String,
    /// In the order of the sheet's questions. A blank one is no answer.
    answers: Vec<String>,
}

#[wasm_bindgen(js_name = readAssignment)]
pub fn read_assignment(sheet: &str) -> Js<Ts<Sheet>> {
    let sheet = Assignment::from_file(sheet)?;
    let (id, Assignment { title, seed, questions }) = (sheet.id(), sheet);
    typed(&Sheet { title, seed, questions: questions.into_iter().map(Keys).collect(), id })
}

#[wasm_bindgen(js_name = writeAssignment)]
pub fn write_assignment(sheet: &str) -> Js<String> {
    Ok(Assignment::from_file(sheet)?.to_file())
}

#[wasm_bindgen(unchecked_return_type = "Keys[]")]
pub fn questions(sheet: &str, student: &str) -> Js<JsValue> {
    let own = homework::questions(&Assignment::from_file(sheet)?, student)?;
    plain(&Vec::from_iter(own.into_iter().map(Keys)))
}

#[wasm_bindgen(js_name = studentId)]
pub fn student_id(typed: &str) -> Js<String> {
    Ok(homework::student_id(typed)?)
}

#[wasm_bindgen(js_name = asQuestion)]
pub fn as_question(scenario: Ts<Given>, kind: &str, own_labels: bool) -> Js<Ts<Keys>> {
    keys_of(homework::as_question(&scenario_of(scenario)?, kind, own_labels)?)
}

#[wasm_bindgen(js_name = exerciseKinds, unchecked_return_type = "KindInfo[]")]
pub fn exercise_kinds() -> Js<JsValue> {
    plain(&Kind::ALL.map(Kind::info).as_slice())
}

fn answer(question: &Scenario, text: &str) -> crate::Result<Answer> {
    Answer::read(question, Kind::needed(question)?, text)
}

/// An answer in its clean form. Nothing is run, so this gives nothing away.
#[wasm_bindgen(js_name = readAnswer)]
pub fn read_answer(question: Ts<Given>, text: &str) -> Js<String> {
    Ok(answer(&scenario_of(question)?, text)?.clean)
}

/// The run that an answer stands for. With a blank answer, it is where a student starts.
#[wasm_bindgen]
pub fn tried(question: Ts<Given>, text: &str) -> Js<Ts<Keys>> {
    let question = scenario_of(question)?;
    keys_of(match text.trim() {
        "" => Answer::untouched(&question)?,
        _ => answer(&question, text)?.run,
    })
}

#[wasm_bindgen(js_name = writeHandIn)]
pub fn write_hand_in(sheet: &str, student: &str, answers: Vec<String>) -> Js<Ts<WrittenHandIn>> {
    let hand_in = HandIn::new(&Assignment::from_file(sheet)?, student, answers)?;
    typed(&WrittenHandIn { file: hand_in.to_file(), line: hand_in.to_line() })
}

#[wasm_bindgen(js_name = readHandIn)]
pub fn read_hand_in(sheet: &str, text: &str) -> Js<Ts<Answers>> {
    let hand_in = HandIn::from_text(text)?;
    let answers = hand_in.answers_to(&Assignment::from_file(sheet)?)?;
    let answers = answers.into_iter().map(|answer| answer.unwrap_or("").into()).collect();
    typed(&Answers { student: hand_in.student, answers })
}

#[wasm_bindgen(
    js_name = recogniseHomework,
    unchecked_return_type = r#""assignment" | "hand-in" | undefined"#
)]
pub fn recognise_homework(bytes: &[u8]) -> Option<String> {
    let text = crate::scenario::file_text(bytes).ok()?;
    let hand_in = || class::is_hand_in(text).then_some("hand-in");
    class::is_assignment(text).then_some("assignment").or_else(hand_in).map(String::from)
}

/// The hand-ins of a class. It reads the files and gathers the marks, which jobs work out.
#[wasm_bindgen]
pub struct Class(Marking);

#[wasm_bindgen]
impl Class {
    #[wasm_bindgen(constructor)]
    pub fn new(sheet: &str) -> Js<Class> {
        Ok(Self(Marking::new(Assignment::from_file(sheet)?)?))
    }

    #[wasm_bindgen(js_name = setRoster)]
    pub fn set_roster(&mut self, bytes: Vec<u8>) -> Js<()> {
        Ok(self.0.set_roster(bytes)?)
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.add(name, bytes);
    }

    /// Reads one file, and says whether there was one.
    #[wasm_bindgen(js_name = readNext)]
    pub fn read_next(&mut self) -> Js<bool> {
        Ok(self.0.read_next()?)
    }

    /// The numbers of the hand-ins that can be read.
    pub fn readable(&self) -> Vec<usize> {
        self.0.hand_ins().map(|it| it.0).collect()
    }

    #[wasm_bindgen(js_name = handIn)]
    pub fn hand_in(&self, number: usize) -> String {
        self.0.hand_ins().find(|it| it.0 == number).map(|it| it.1.to_file()).unwrap_or_default()
    }

    pub fn absorb(&mut self, number: usize, marks: Ts<Marks>) -> Js<()> {
        from_typed(marks).map(|marks| self.0.absorb(number, Ok(marks)))
    }

    /// Notes why a hand-in could not be marked.
    pub fn refuse(&mut self, number: usize, why: &str) {
        self.0.absorb(number, Err(Error::new("handIn", why)));
    }

    pub fn finish(&self, page: &str, separator: &str) -> Js<Ts<ClassMarks>> {
        typed(&self.0.finish(page, separator)?)
    }
}
