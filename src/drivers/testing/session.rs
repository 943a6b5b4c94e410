//! Answers the requests of one test, within its limits.

use super::network::Network;
use super::request::{Answer, Question, Request, misuse};
use super::subject::{Case, Subject};
use super::too_much_work;
use crate::Scenario;
use crate::drivers::explorer::Outcome;
use crate::drivers::judge::judge;
use crate::drivers::task::Fuel;
use crate::drivers::wording::Check;
use crate::scenario::Pairs;
use crate::text::grouped;
use hustings_python::Data;
use std::rc::Rc;

/// The calls of `run`, `start` and `check` in one test.
const MOST_RUNS: usize = 2000;
/// Older networks are let go when all together hold more, and are run again if the test reads one.
const KEPT_BYTES: usize = 64 << 20;
/// What it costs to read a run's keys, and to load a program.
const CASE_WORK: u64 = 5000;
const LOAD_WORK: u64 = 100_000;

/// Whether these are refused depends on what the program declares.
const KEYS_THAT_NEED_THE_PROGRAM: [&str; 4] = ["program", "elections", "k", "coins"];

pub struct Session {
    subject: Rc<Subject>,
    networks: Vec<Network>,
    checks: Vec<Checked>,
    /// The latest run of the program that the test has made or looked at.
    shown: Shown,
    /// Why the run or the check that the test has just read is wrong, if it is.
    pub reason: Option<String>,
    /// The test has given keys that no program could be run with.
    pub has_bad_keys: bool,
    pub work: u64,
    allowed: u64,
}

struct Checked {
    found: Check,
    is_own: bool,
}

enum Shown {
    Nothing,
    Network(usize),
    Check(usize),
}

impl Session {
    pub fn new(subject: Rc<Subject>, allowed: u64) -> Self {
        Self {
            subject,
            networks: Vec::new(),
            checks: Vec::new(),
            shown: Shown::Nothing,
            reason: None,
            has_bad_keys: false,
            work: 0,
            allowed,
        }
    }

    pub fn replay(&self) -> Option<Scenario> {
        match self.shown {
            Shown::Nothing => None,
            Shown::Network(number) => self.networks[number].so_far().ok(),
            Shown::Check(number) => self.checks[number].found.counterexample.clone(),
        }
    }

    pub async fn answer(&mut self, request: Option<Request>, fuel: &Fuel) -> Answer {
        let request = request.ok_or_else(misuse)?;
        if self.work >= self.allowed {
            return Err(too_much_work(self.allowed));
        }
        self.reason = None;
        let before = fuel.spent();
        let answer = self.carry_out(request, fuel).await;
        self.work += fuel.spent() - before;
        answer
    }

    async fn carry_out(&mut self, request: Request, fuel: &Fuel) -> Answer {
        match request {
            Request::Run(keys) => self.add_network(&keys, false, fuel).await,
            Request::Start(keys) => self.add_network(&keys, true, fuel).await,
            Request::Check(keys) => self.check(&keys, fuel).await,
            Request::Holds(number) => {
                let Checked { found, is_own } = self.checks.get(number).ok_or_else(misuse)?;
                if found.verdict != Outcome::Holds {
                    self.reason = Some(found.summary.clone());
                }
                if *is_own {
                    self.shown = Shown::Check(number);
                }
                Ok(Data::None)
            }
            Request::Network(number, question @ (Question::Ok | Question::Safe)) => {
                let only_safety = matches!(question, Question::Safe);
                self.reason = self.network(number)?.failure(only_safety, fuel).await?;
                Ok(Data::Bool(self.reason.is_none()))
            }
            Request::Network(number, question) => self.network(number)?.read(question, fuel).await,
            Request::Wait(number, ticks) => {
                self.network(number)?.wait(ticks, fuel).await?;
                Ok(Data::None)
            }
            Request::Act(number, action, places) => {
                self.network(number)?.act(action, &places, fuel).await?;
                Ok(Data::None)
            }
        }
    }

    fn network(&mut self, number: usize) -> Result<&mut Network, String> {
        let network = self.networks.get(number).ok_or_else(misuse)?;
        if network.is_own {
            self.shown = Shown::Network(number);
        }
        if network.bytes == 0 {
            self.make_room();
        }
        Ok(&mut self.networks[number])
    }

    fn make_room(&mut self) {
        let mut bytes = 0;
        for network in self.networks.iter_mut().rev() {
            bytes += network.bytes;
            if bytes > KEPT_BYTES {
                network.let_go();
            }
        }
    }

    async fn case(&mut self, keys: &Pairs, fuel: &Fuel) -> Result<Case, String> {
        if self.networks.len() + self.checks.len() == MOST_RUNS {
            let most = grouped(MOST_RUNS as u64);
            return Err(format!("A test may make at most {most} runs."));
        }
        let case = self.subject.case(keys).map_err(|error| {
            self.has_bad_keys = !KEYS_THAT_NEED_THE_PROGRAM.contains(&error.key.as_str());
            error.message
        })?;
        let is_loaded = case.scenario.setup().spec().is_program()
            && !self.subject.has_algorithm_of(&case.scenario);
        fuel.spend(if is_loaded { LOAD_WORK } else { CASE_WORK }).await;
        Ok(case)
    }

    async fn add_network(&mut self, keys: &Pairs, is_paused: bool, fuel: &Fuel) -> Answer {
        let Case { scenario, is_own, .. } = self.case(keys, fuel).await?;
        let name = Data::Text(scenario.own_network().kind().word().into());
        let number = self.networks.len();
        self.networks.push(Network::new(&scenario, is_paused, is_own)?);
        self.network(number)?.current(fuel).await?;
        Ok(Data::Tuple(vec![Data::Int(number as i64), name]))
    }

    async fn check(&mut self, keys: &Pairs, fuel: &Fuel) -> Answer {
        let Case { scenario, demands, is_own } = self.case(keys, fuel).await?;
        let judgement = judge(&scenario, &demands, fuel).await.map_err(|error| error.message)?;
        let found = Check::of(judgement, &scenario);
        let number = Data::Int(self.checks.len() as i64);
        let holds = Data::Bool(found.verdict == Outcome::Holds);
        let reason = Data::Text(found.summary.clone());
        self.checks.push(Checked { found, is_own });
        Ok(Data::Tuple(vec![number, holds, reason]))
    }
}
