//! The students on the class list, and the ways to find one.

use super::list::{self, ClassList, ID_WORDS, Merged, heads, is_address};
use super::names::{has_run, is_telling, key, spellings, words};
use super::sender::Sender;
use crate::Result;
use crate::text::{counted, listed};
use std::collections::{HashMap, HashSet};

/// A member's other ids are taken from this many columns.
const MAX_ID_COLUMNS: usize = 8;

pub struct Member {
    /// Blank if the list has none for this student.
    pub id: String,
    pub name: String,
    pub address: String,
    /// Moodle's number, if the list is its worksheet.
    participant: String,
    spellings: Vec<Vec<String>>,
    /// The words of each address or long number that the list has beside the id.
    other_ids: Vec<Vec<String>>,
    /// The place of the student's row in the table.
    pub row: usize,
}

pub struct Roster {
    /// With one row for each student.
    pub table: Merged,
    pub members: Vec<Member>,
    id_column: Option<usize>,
    /// Whether most hand-ins have an id from that column.
    are_ids_used: bool,
    /// By key: the members with that id, user name or address.
    by_id: HashMap<String, Vec<usize>>,
    /// The members who may be named where a word is.
    by_word: HashMap<String, Vec<usize>>,
    repeated_rows: usize,
}

/// What the columns of a list hold.
struct Columns {
    id: Option<usize>,
    /// How many of the hand-ins' ids are in that column.
    matches: usize,
    address: Option<usize>,
    names: Vec<usize>,
    other_ids: Vec<usize>,
    /// Only Moodle's worksheet has one.
    participant: Option<usize>,
}

impl Columns {
    /// The column of ids is the one that holds the most of the ids that were `handed_in`.
    fn of(table: &Merged, handed_in: &HashSet<String>) -> Result<Self> {
        let width = table.header.len();
        let participant = table.worksheet().map(|worksheet| worksheet.identifier);
        let is_worksheet = participant.is_some();
        let all = || (0..width).filter(move |&column| Some(column) != participant);
        let count = |column: usize, is: &dyn Fn(&str) -> bool| {
            table.rows.iter().filter(|row| is(&row[column])).count()
        };
        let best = |is: &dyn Fn(&str) -> bool| {
            let counts = all().rev().map(|column| (column, count(column, is)));
            counts.max_by_key(|&(_, count)| count).filter(|&(_, count)| count > 0)
        };
        let address = best(&is_address).map(|(column, _)| column);
        let headed = |word: &&'static str| {
            let word = *word;
            all().filter(move |&column| heads(&table.header[column], word))
        };
        let mut other_ids = Vec::from_iter(ID_WORDS.iter().flat_map(headed));
        let is_name = |&column: &usize| {
            let cell = table.header[column].to_lowercase();
            let is_other = ["user", "login", "course", "group"].iter().any(|it| cell.contains(it));
            cell.trim() == "student"
                || ["name", "nom"].iter().any(|it| cell.contains(it)) && !is_other
        };
        // One student who types a name or an address does not make that the class's id.
        let matched = best(&|cell| handed_in.contains(&key(cell))).filter(|&(column, count)| {
            2 * count >= handed_in.len() || Some(column) != address && !is_name(&column)
        });
        let id = matched.map(|(column, _)| column).or(other_ids.first().copied());
        let id = id.or((width == 1 && address.is_none() && !is_name(&0)).then_some(0));
        let others = || all().filter(|&column| Some(column) != id && Some(column) != address);
        let mut names = Vec::from_iter(others().filter(is_name));
        if names.is_empty() && (id.is_some() || address.is_some()) && (width <= 3 || is_worksheet) {
            let is_words =
                |cell: &str| cell.contains(char::is_alphabetic) && !cell.contains(char::is_numeric);
            names
                .extend(others().filter(|&column| 2 * count(column, &is_words) > table.rows.len()));
            names.truncate(if is_worksheet { 1 } else { 2 });
        }
        if id.is_none() && address.is_none() && names.is_empty() && !is_worksheet {
            return Err(list::refusal(
                "No column holds ids, names or addresses. Give the right one the header id.",
            ));
        }
        let is_long_number =
            |cell: &str| cell.len() > 4 && cell.bytes().all(|it| it.is_ascii_digit());
        other_ids.extend(others().filter(|&column| count(column, &is_long_number) > 0));
        other_ids.extend(address);
        other_ids.sort_unstable();
        other_ids.dedup();
        other_ids.retain(|&column| Some(column) != id);
        other_ids.truncate(MAX_ID_COLUMNS);
        let matches = matched.map_or(0, |(_, count)| count);
        Ok(Self { id, matches, address, names, other_ids, participant })
    }

    /// The student in a row, if it is a student's. `row` is the place that it will have.
    fn member(&self, cells: &[String], row: usize) -> Option<Member> {
        let cell = |column: Option<usize>| column.map_or("", |column| cells[column].trim());
        let name = Vec::from_iter(self.names.iter().map(|&column| cells[column].trim())).join(" ");
        let participant = list::participant(cell(self.participant)).unwrap_or("");
        let other_ids = self.other_ids.iter().map(|&column| cells[column].trim());
        let member = Member {
            id: cell(self.id).trim_start_matches('#').into(),
            address: cell(self.address).into(),
            participant: participant.into(),
            spellings: spellings(&name),
            other_ids: other_ids.filter(|id| is_telling(id)).map(words).collect(),
            name: name.trim().into(),
            row,
        };
        let first = cells[0].trim();
        // `#20270001` is an id from Brightspace, and `# Group B` is a comment.
        let is_comment = first.starts_with("# ") || first.starts_with("sep=");
        (!member.called().is_empty() && !is_comment && first != POINTS_POSSIBLE).then_some(member)
    }
}

/// The first cell of the row in which Canvas gives each column's maximum.
pub const POINTS_POSSIBLE: &str = "Points Possible";

impl Member {
    /// What to call the student in a sentence.
    pub fn called(&self) -> &str {
        let names = [&self.name, &self.id, &self.address];
        names.into_iter().find(|name| !name.is_empty()).unwrap_or(&self.participant)
    }

    /// What tells the student from all others, if anything does. Two students may have one name.
    pub fn identity(&self) -> Option<String> {
        let own =
            [&self.participant, &self.id, &self.address].into_iter().find(|it| !it.is_empty())?;
        Some(format!("{} {}", key(own), key(&self.name)))
    }

    fn has_name_in(&self, words: &[String]) -> bool {
        // A name of one word is too likely to be somebody else's too.
        self.spellings.len() > 1
            && self
                .spellings
                .iter()
                .any(|spelling| spelling.iter().all(|word| words.contains(word)))
    }

    fn is_called(&self, name: &[String]) -> bool {
        self.spellings.iter().any(|spelling| {
            spelling.len() == name.len() && spelling.iter().all(|word| name.contains(word))
        })
    }

    /// Whether a course system's name for a sender cannot be this student's.
    pub fn differs_from(&self, sender: &Sender) -> bool {
        let theirs = words(sender.name);
        let is_shared = self.spellings.iter().flatten().any(|word| theirs.contains(word));
        !self.name.is_empty() && !theirs.is_empty() && !is_shared
    }
}

impl Roster {
    /// `handed_in` has the key of each id in the hand-ins.
    pub fn new(list: &ClassList, handed_in: &HashSet<String>) -> Result<Self> {
        let mut table = list.merged(handed_in)?;
        let columns = Columns::of(&table, handed_in)?;
        let given_rows = table.rows.len();
        let mut members = Vec::new();
        let mut seen = HashSet::new();
        for cells in std::mem::take(&mut table.rows) {
            let member = columns.member(&cells, table.rows.len());
            if member.as_ref().and_then(Member::identity).is_none_or(|own| seen.insert(own)) {
                members.extend(member);
                table.rows.push(cells);
            }
        }
        let mut roster = Self {
            repeated_rows: given_rows - table.rows.len(),
            table,
            members,
            id_column: columns.id,
            are_ids_used: columns.matches > 0 && 2 * columns.matches >= handed_in.len(),
            by_id: HashMap::new(),
            by_word: HashMap::new(),
        };
        roster.index(&columns);
        Ok(roster)
    }

    fn index(&mut self, columns: &Columns) {
        let add = |index: &mut HashMap<String, Vec<usize>>, key: String, at: usize| {
            let known = index.entry(key).or_default();
            if known.last() != Some(&at) {
                known.push(at);
            }
        };
        let main_ids = HashSet::<_>::from_iter(self.members.iter().map(|member| key(&member.id)));
        for (at, member) in self.members.iter().enumerate() {
            add(&mut self.by_id, key(&member.id), at);
            let others =
                columns.other_ids.iter().map(|&column| &self.table.rows[member.row][column][..]);
            let mailbox = member.address.split('@').next();
            for other in others.chain(mailbox).map(key).filter(|other| !main_ids.contains(other)) {
                add(&mut self.by_id, other, at);
            }
            let id = words(&member.id);
            for run in member.spellings.iter().chain(&member.other_ids).chain([&id]) {
                if let Some(first) = run.first() {
                    add(&mut self.by_word, first.clone(), at);
                }
            }
        }
        self.by_id.remove("");
        // A number that many students have, such as a date, names nobody.
        let mut counts = HashMap::<Vec<String>, usize>::new();
        for id in self.members.iter().flat_map(|member| HashSet::<_>::from_iter(&member.other_ids))
        {
            *counts.entry(id.clone()).or_default() += 1;
        }
        for member in &mut self.members {
            member.other_ids.retain(|id| counts[id] == 1);
        }
    }

    /// The one member who has this id, user name or address.
    pub fn with_id(&self, id: &str) -> Option<usize> {
        only(self.by_id.get(&key(id))?)
    }

    /// Whether the member should have typed the id on the list, in place of `claimed`.
    pub fn expects_own_id(&self, member: &Member, claimed: &str) -> bool {
        let shape = |id: &str| Vec::from_iter(key(id).chars().map(|c| c.is_ascii_digit()));
        !member.id.is_empty() && (self.are_ids_used || shape(&member.id) == shape(claimed))
    }

    fn those(&self, words: &[String], is: impl Fn(&Member) -> bool) -> Vec<usize> {
        let mut near = Vec::from_iter(
            words.iter().filter_map(|word| self.by_word.get(word)).flatten().copied(),
        );
        near.sort_unstable();
        near.dedup();
        near.retain(|&at| is(&self.members[at]));
        near
    }

    /// The member whom a course system names. `holder` has the id that is in the hand-in.
    pub fn sender(&self, sender: &Sender, holder: Option<usize>) -> Option<usize> {
        let name = words(sender.name);
        let mut named = self.those(&name, |member| member.is_called(&name));
        if named.is_empty() {
            // Moodle puts a group's name first.
            named = self.those(&name, |member| member.has_name_in(&name));
        }
        let is_numbered =
            |it: &Member| !it.participant.is_empty() && it.participant == sender.participant;
        // Another assignment's worksheet has other numbers, so the name has the last word.
        let numbered =
            self.members.iter().position(|it| is_numbered(it) && !it.differs_from(sender));
        let numbered = numbered.or(self.with_id(sender.account));
        let numbered = numbered.filter(|at| named.is_empty() || named.contains(at));
        let namesake = holder.filter(|holder| named.contains(holder));
        numbered.or(only(&named)).or(namesake).or(self.with_id(sender.name))
    }

    /// The one member whom a file's name, or a row's other cells, point to. Students name their own
    /// files, so a copy may still bear its author's id as well.
    pub fn named_in(&self, source: &str, holder: Option<usize>) -> Option<usize> {
        let words = words(source);
        let by_other_id =
            self.those(&words, |it| it.other_ids.iter().any(|id| has_run(&words, id)));
        let by_name = self.those(&words, |it| it.has_name_in(&words));
        let mut by_id =
            self.those(&words, |it| is_telling(&it.id) && has_run(&words, &self::words(&it.id)));
        by_id.retain(|&at| Some(at) != holder);
        [by_other_id, by_name, by_id]
            .into_iter()
            .find(|named| !named.is_empty())
            .and_then(|named| holder.filter(|holder| named.contains(holder)).or(only(&named)))
    }

    /// What was read, and what was skipped.
    pub fn understood(&self) -> String {
        let kind =
            if self.table.worksheet().is_some() { "Moodle's worksheet" } else { "The class list" };
        let mut text = format!("{kind} has {}", counted(self.members.len() as u64, "student"));
        text += &match self.id_column.map(|column| self.table.header[column].trim()) {
            Some("") => ".".into(),
            Some(name) => format!(", with their ids under \"{name}\"."),
            None => ". It has no ids, so they are matched by sender.".into(),
        };
        if self.repeated_rows > 0 {
            text += &format!(" Skipped {}.", counted(self.repeated_rows as u64, "repeated row"));
        }
        if !self.table.skipped_tabs.is_empty() {
            let tabs = listed(self.table.skipped_tabs.iter().map(|name| format!("\"{name}\"")));
            text += &format!(" Skipped, since no student is there: {tabs}.");
        }
        text
    }
}

fn only(members: &[usize]) -> Option<usize> {
    if let [member] = members { Some(*member) } else { None }
}
