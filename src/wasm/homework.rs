//! Sheets, answers and hand-ins. An assignment crosses as the text of its file, or as a link.

use super::values::{Given, Js, Keys, from_typed, keys_of, plain, scenario_of, typed};
use crate::drivers::exercise::{Answer, Kind, names};
use crate::homework::class::{self, Class as Marking, ClassMarks, ReportOptions};
use crate::homework::{self, Assignment, HandIn, Marks};
use crate::scenario::files::{self, archive};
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
    /// Why it cannot be a SCORM package.
    #[serde(rename = "scormRefusal", skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    scorm_refusal: Option<String>,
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
    let id = sheet.id();
    let scorm_refusal = sheet.scorm_refusal();
    let Assignment { title, seed, questions } = sheet;
    typed(&Sheet {
        title,
        seed,
        questions: questions.into_iter().map(Keys).collect(),
        id,
        scorm_refusal,
    })
}

#[wasm_bindgen(js_name = writeAssignment)]
pub fn write_assignment(sheet: &str) -> Js<String> {
    Ok(Assignment::from_file(sheet)?.to_file())
}

/// The text of the sheet without its hidden tests.
#[wasm_bindgen(js_name = studentsCopy)]
pub fn students_copy(sheet: &str) -> Js<String> {
    Ok(Assignment::from_file(sheet)?.for_students().to_file())
}

/// Refuses a `{P8}` that fits no node of the question.
#[wasm_bindgen(js_name = checkNames)]
pub fn check_names(question: Ts<Given>) -> Js<()> {
    Ok(names::check(&scenario_of(question)?)?)
}

#[wasm_bindgen(unchecked_return_type = "Keys[]")]
pub fn questions(sheet: &str, student: &str) -> Js<JsValue> {
    let own = homework::questions(&Assignment::from_file(sheet)?.for_students(), student)?;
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
    let text = files::text(bytes).ok()?;
    if class::is_assignment(&text) {
        return Some("assignment".into());
    }
    class::is_hand_in(&text).then(|| "hand-in".into())
}

const MANIFEST: &str = "imsmanifest.xml";
const PAGE: &str = "index.html";

/// A SCORM package.
#[wasm_bindgen(js_name = writePackage)]
pub fn write_package(manifest: &str, page: &str) -> Vec<u8> {
    archive::write(&[(MANIFEST, manifest.as_bytes()), (PAGE, page.as_bytes())])
}

/// The text of a file that may be an offline page, or of the page in a SCORM package.
#[wasm_bindgen(js_name = pageIn)]
pub fn page_in(bytes: &[u8]) -> Option<String> {
    if !archive::is_zip(bytes) {
        return files::text(bytes).ok().map(String::from);
    }
    let mut package = archive::Archive::open(bytes).ok()?;
    let page = package.find(MANIFEST).and(package.find(PAGE))?;
    files::text(&package.read(&page).ok()?).ok().map(String::from)
}

/// The hand-ins of a class. It reads the files and gathers the marks, which jobs work out.
#[wasm_bindgen]
pub struct Class(Marking);

#[wasm_bindgen]
impl Class {
    /// `saved` is blank, or what `save` gave.
    #[wasm_bindgen(constructor)]
    pub fn new(sheet: &str, saved: &str) -> Js<Class> {
        Ok(Self(Marking::new(Assignment::from_file(sheet)?, saved)?))
    }

    pub fn save(&self) -> String {
        self.0.save()
    }

    #[wasm_bindgen(js_name = setList)]
    pub fn set_list(&mut self, name: &str, bytes: &[u8]) -> Js<()> {
        Ok(self.0.set_list(name, bytes)?)
    }

    #[wasm_bindgen(js_name = removeList)]
    pub fn remove_list(&mut self) {
        self.0.remove_list();
    }

    #[wasm_bindgen(js_name = listName)]
    pub fn list_name(&self) -> String {
        self.0.list_name().into()
    }

    #[wasm_bindgen(js_name = removePasted)]
    pub fn remove_pasted(&mut self) {
        self.0.remove_pasted();
    }

    pub fn count(&self) -> usize {
        self.0.count()
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.add(name, bytes);
    }

    /// Reads one file, and says whether there was one.
    #[wasm_bindgen(js_name = readNext)]
    pub fn read_next(&mut self) -> Js<bool> {
        Ok(self.0.read_next()?)
    }

    /// The numbers of the hand-ins that wait to be marked.
    pub fn unmarked(&self) -> Vec<usize> {
        self.0.unmarked()
    }

    #[wasm_bindgen(js_name = handIn)]
    pub fn hand_in(&self, number: usize) -> String {
        self.0.hand_in(number).into()
    }

    pub fn absorb(&mut self, number: usize, marks: Ts<Marks>) -> Js<()> {
        from_typed(marks).map(|marks| self.0.absorb(number, Ok(marks)))
    }

    /// Notes why a hand-in could not be marked.
    pub fn refuse(&mut self, number: usize, why: &str) {
        self.0.absorb(number, Err(Error::new("handIn", why)));
    }

    pub fn report(&self, options: Ts<ReportOptions>) -> Js<Ts<ClassMarks>> {
        typed(&self.0.report(&from_typed(options)?)?)
    }
}
