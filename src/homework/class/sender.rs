//! Who sent a file, as a course system writes it into the file's name. No student can change that.

/// Each field is blank unless the course system gives it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sender<'a> {
    pub name: &'a str,
    /// Moodle's number for the student in this assignment.
    pub participant: &'a str,
    /// The user name or number in the course system.
    pub account: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Sender<'a> {
    /// From the outermost folder or file in `path` that a course system has named.
    pub fn of(path: &'a str) -> Option<Self> {
        path.split('/').find_map(Self::split).map(|(sender, _)| sender)
    }

    /// The name that the student gave the file.
    pub fn own_file_name(path: &'a str) -> &'a str {
        let last = path.rsplit('/').next().unwrap_or(path);
        Self::split(last).map_or(last, |(_, rest)| rest)
    }

    /// The sender in one name, and what follows the course system's part of it.
    fn split(name: &'a str) -> Option<(Self, &'a str)> {
        let systems = [Self::moodle, Self::blackboard, Self::brightspace, Self::canvas];
        systems.into_iter().find_map(|system| system(name))
    }

    /// `Ada Quill_5_assignsubmission_file`, as a folder or as the start of a file's name.
    fn moodle(name: &'a str) -> Option<(Self, &'a str)> {
        let (who, rest) = name.split_once("_assignsubmission_")?;
        let (name, participant) = who.rsplit_once('_').unwrap_or(("", who));
        let own = rest.split_once('_').map_or(rest, |(_, own)| own);
        is_number(participant).then_some((Self { name, participant, account: "" }, own))
    }

    /// `Quiz 3_aquill_attempt_2027-01-02-10-33-00_work.json`. The receipt ends at the date.
    fn blackboard(name: &'a str) -> Option<(Self, &'a str)> {
        let (who, rest) = name.split_once("_attempt_")?;
        let (_, account) = who.rsplit_once('_')?;
        let (year, _) = rest.split_once('-')?;
        let own = rest.split_once('_').map_or(rest, |(_, own)| own);
        is_number(year).then_some((Self { account, ..Self::default() }, own))
    }

    /// `41230-8801 - Ada Quill - Jan 2, 2027 1033 AM`.
    fn brightspace(name: &'a str) -> Option<(Self, &'a str)> {
        let (numbers, rest) = name.split_once(" - ")?;
        let (user, assignment) = numbers.split_once('-')?;
        let (name, rest) = rest.split_once(" - ")?;
        let own = rest.split_once(" - ").map_or(rest, |(_, own)| own);
        let is_numbered = is_number(user) && is_number(assignment);
        is_numbered.then_some((Self { name, participant: "", account: user }, own))
    }

    /// `quillada_70501_9002_work.json`, `quillada_LATE_70501_9002_work.json` or
    /// `quillada_70501_text.html`.
    fn canvas(name: &'a str) -> Option<(Self, &'a str)> {
        let (name, rest) = name.split_once('_')?;
        let rest = rest.strip_prefix("LATE_").or(rest.strip_prefix("late_")).unwrap_or(rest);
        let (account, rest) = rest.split_once('_')?;
        let own = match rest.split_once('_') {
            Some((attachment, own)) if is_number(attachment) && attachment.len() > 2 => own,
            _ if rest == "text.html" => rest,
            _ => return None,
        };
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_lowercase() || c == '-');
        (is_name && is_number(account)).then_some((Self { name, participant: "", account }, own))
    }

    /// What to call the sender in a sentence.
    pub fn called(&self) -> &'a str {
        [self.name, self.account].into_iter().find(|it| !it.is_empty()).unwrap_or(self.participant)
    }
}
