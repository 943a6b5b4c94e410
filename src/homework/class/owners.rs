//! Gathers all that each student has sent, and notes where a person must say whose a hand-in is.

use super::names::{has_run, is_telling, key, words};
use super::roster::{Member, Roster};
use super::sender::Sender;
use super::sent::{Content, Sent};
use crate::text::listed;
use std::collections::{BTreeSet, HashMap};

/// One row's worth: a student, or a file that is nobody's.
#[derive(Default)]
pub struct Student<'a> {
    /// The place on the class list.
    pub member: Option<usize>,
    /// From the class list, or else from the course system.
    pub name: String,
    pub items: Vec<Item<'a>>,
}

pub struct Item<'a> {
    pub sent: &'a Sent,
    /// The id that it claims.
    pub id: Option<&'a str>,
    sender: Option<Sender<'a>>,
    /// Why it may not be this student's own work.
    pub doubts: Vec<String>,
    /// It has the id of another student on the list.
    pub is_foreign: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Owner<'a> {
    Member(usize),
    /// The key of an id that is not on the class list.
    Id(String),
    /// Somebody who has sent nothing with an id.
    Sender(Sender<'a>),
    /// The place of an item that is nobody's.
    Nobody(usize),
}

/// The members come first, in their order, even if they have sent nothing.
pub fn gather<'a>(all: &'a [Sent], roster: Option<&Roster>) -> Vec<Student<'a>> {
    let mut items = Vec::from_iter(all.iter().map(|sent| Item {
        sent,
        id: sent.claimed_id(),
        sender: Sender::of(&sent.source),
        doubts: Vec::new(),
        is_foreign: false,
    }));
    // Brightspace adds a page that lists the files.
    if items.iter().any(|item| item.sender.is_some()) {
        let is_note = |item: &Item| matches!(item.sent.content, Content::Note(_) | Content::Empty);
        items.retain(|it| {
            !(is_note(it) && it.sender.is_none() && it.sent.source.ends_with("/index.html"))
        });
    }
    name_programs(&mut items, roster);
    let owners = owners(&items, roster);
    note_doubts(&mut items, &owners, roster);

    let members = roster.map_or(&[][..], |roster| &roster.members);
    let mut students = Vec::from_iter(members.iter().enumerate().map(|(at, member)| Student {
        member: Some(at),
        name: member.name.clone(),
        items: Vec::new(),
    }));
    let mut places =
        HashMap::<_, _>::from_iter((0..members.len()).map(|at| (Owner::Member(at), at)));
    for (item, owner) in items.into_iter().zip(owners) {
        let place = *places.entry(owner).or_insert(students.len());
        if place == students.len() {
            students.push(Student::default());
        }
        let student = &mut students[place];
        if let Some(sender) = item.sender.filter(|_| student.name.is_empty()) {
            student.name = sender.name.into();
        }
        student.items.push(item);
    }
    students
}

/// A bare program's file name is an id only if it can be one: many students choose `election.py`.
fn name_programs(items: &mut [Item], roster: Option<&Roster>) {
    let is_bare = |item: &Item| item.sent.answers().is_some_and(|answers| answers.is_bare);
    let mut paths = HashMap::<String, BTreeSet<&str>>::new();
    for item in items.iter().filter(|item| is_bare(item)) {
        paths.entry(key(item.id.unwrap_or(""))).or_default().insert(&item.sent.source);
    }
    for item in items.iter_mut().filter(|item| is_bare(item)) {
        let name = item.id.unwrap_or("");
        let is_numbered = |name: &&str| name.contains(char::is_numeric);
        let is_alone = paths[&key(name)].len() == 1;
        let folder = item.sent.source.rsplit('/').nth(1);
        item.id = match roster {
            Some(roster) if roster.with_id(name).is_some() => Some(name),
            Some(_) if item.sender.is_some() => None,
            Some(roster) if roster.named_in(&item.sent.source, None).is_some() => None,
            _ if item.sender.is_some() => Some(name).filter(|name| is_alone && is_numbered(name)),
            _ if is_alone && is_numbered(&name) => Some(name),
            _ if is_alone => folder.filter(is_numbered).or(Some(name)),
            _ => folder.or(Some(name)),
        };
    }
}

fn owners<'a>(items: &[Item<'a>], roster: Option<&Roster>) -> Vec<Owner<'a>> {
    let direct = |item: &Item| {
        let member = roster.and_then(|roster| {
            let holder = item.id.and_then(|id| roster.with_id(id));
            let sender = match &item.sender {
                Some(sender) => roster.sender(sender, holder),
                None => roster.named_in(&item.sent.source, holder),
            };
            sender.or(holder)
        });
        member.map(Owner::Member).or(item.id.map(|id| Owner::Id(key(id))))
    };
    let known = Vec::from_iter(items.iter().map(direct));

    // A note goes with its sender's hand-in, or with the id that its file's name has.
    let mut of_sender = HashMap::new();
    let mut by_first_word = HashMap::<String, Vec<(Vec<String>, &Owner)>>::new();
    for (item, owner) in items.iter().zip(&known) {
        let Some(owner) = owner else { continue };
        if let Some(sender) = item.sender {
            of_sender.entry(sender).or_insert(owner);
        }
        let id = item.id.filter(|id| is_telling(id)).map(words).unwrap_or_default();
        if let Some(first) = id.first() {
            by_first_word.entry(first.clone()).or_default().push((id, owner));
        }
    }
    let beside = |at: usize| match items[at].sender {
        Some(sender) => {
            of_sender.get(&sender).map_or(Owner::Sender(sender), |&owner| owner.clone())
        }
        None => {
            let source = words(&items[at].sent.source);
            let mut near = source.iter().filter_map(|word| by_first_word.get(word)).flatten();
            let named = near.find(|(id, _)| has_run(&source, id));
            named.map_or(Owner::Nobody(at), |&(_, owner)| owner.clone())
        }
    };
    known
        .iter()
        .enumerate()
        .map(|(at, owner)| owner.clone().unwrap_or_else(|| beside(at)))
        .collect()
}

fn note_doubts(items: &mut [Item], owners: &[Owner], roster: Option<&Roster>) {
    // For each id, who has sent it, and for each sender, the rows that their hand-ins are in.
    let mut users_of_id = HashMap::<String, BTreeSet<User>>::new();
    let mut rows_of_sender = HashMap::<Sender, Vec<(&Owner, &str)>>::new();
    for (item, owner) in items.iter().zip(owners).filter(|(item, _)| item.sent.marked().is_some()) {
        let Some(id) = item.id else { continue };
        if let Some(sender) = item.sender {
            rows_of_sender.entry(sender).or_default().push((owner, id));
        }
        if let Some(user) = user_of(item, owner, roster) {
            users_of_id.entry(key(id)).or_default().insert(user);
        }
    }
    for (item, owner) in items.iter_mut().zip(owners) {
        let member = match (owner, roster) {
            (Owner::Member(at), Some(roster)) => Some((*at, &roster.members[*at], roster)),
            _ => None,
        };
        if roster.is_some() && member.is_none() {
            item.doubts.push(
                "This student is not on the class list, or the list does not show who it is."
                    .into(),
            );
        }
        let Some(id) = item.id else { continue };
        let mut is_settled = false;
        if let Some((at, member, roster)) = member {
            is_settled = compare_with_list(item, id, at, member, roster);
        }
        let users = users_of_id.get(&key(id)).filter(|users| users.len() > 1 && !is_settled);
        if let Some(users) = users {
            item.doubts.push(format!(
                "The id {id} was used by {}.",
                listed(users.iter().map(|user| user.name.clone()))
            ));
        }
        let sent_too = item.sender.and_then(|sender| rows_of_sender.get(&sender));
        if let Some((_, other)) = sent_too.into_iter().flatten().find(|(row, _)| *row != owner) {
            item.doubts.push(format!("Its sender has also handed in as {other}."));
        }
    }
}

/// Somebody who has sent a hand-in. Two of them may have one name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct User {
    name: String,
    number: String,
}

/// Who sent an item, if anything but its id says so.
fn user_of(item: &Item, owner: &Owner, roster: Option<&Roster>) -> Option<User> {
    let as_user = |sender: Sender| User {
        name: sender.called().into(),
        number: format!("{}{}", sender.participant, sender.account),
    };
    let (Owner::Member(at), Some(roster)) = (owner, roster) else {
        return item.sender.map(as_user);
    };
    match item.sender {
        Some(sender) if roster.sender(&sender, Some(*at)).is_none() => Some(as_user(sender)),
        None if item.id.and_then(|id| roster.with_id(id)) == Some(*at) => None,
        _ => Some(User { name: roster.members[*at].called().into(), number: format!("row {at}") }),
    }
}

/// Notes how an item's id differs from its owner's. Says whether the list settles whose the id is:
/// nobody can then put another student's mark in doubt by using it.
fn compare_with_list(
    item: &mut Item,
    id: &str,
    at: usize,
    member: &Member,
    roster: &Roster,
) -> bool {
    match roster.with_id(id) {
        Some(holder) if holder != at => {
            let other = roster.members[holder].called();
            item.doubts.push(format!("It has the id {id}, which belongs to {other}."));
            item.is_foreign = true;
            true
        }
        Some(_) => match item.sender.filter(|sender| roster.sender(sender, Some(at)).is_none()) {
            Some(sender) if member.differs_from(&sender) => {
                item.doubts.push(format!("It seems to come from {}.", sender.called()));
                item.is_foreign = true;
                true
            }
            unlisted_sender => unlisted_sender.is_none(),
        },
        None => {
            if roster.expects_own_id(member, id) {
                let own = &member.id;
                item.doubts.push(format!("It has the id {id}, but the class list has {own}."));
            }
            false
        }
    }
}
