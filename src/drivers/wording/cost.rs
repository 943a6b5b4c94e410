//! What the cost search has found, as formulas and sentences.

use crate::drivers::cost::{Goal, Plan, Searched, Survey};
use crate::drivers::task::Task;
use crate::text::{grouped, listed, rounded};
use crate::theory::fit::{self, Growth, Sample};
use crate::{Result, Scenario};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// The result of [`cost`]. It is evidence about the sizes that were tried, and no proof.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    /// The fewest messages that were found.
    pub best: CostCase,
    /// The mean over random labels.
    pub mean: CostCase,
    /// The most messages that were found.
    pub worst: CostCase,
    /// All three in one line, or why there is nothing to say.
    pub summary: String,
    /// How far the search got, and what it left out.
    pub notes: Vec<String>,
    /// A link to the smallest election that failed. Those that fail are left out of the figures.
    pub failed_run: Option<String>,
    /// The size on which the search gave up, because its runs were too long.
    pub stopped_at: Option<u32>,
}

/// The best case, the mean or the worst case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct CostCase {
    /// Such as "Worst", or "Worst found" if some point was searched for.
    pub title: String,
    /// Such as "n", "n log n" or "n^2". Null if none fits, or if the sizes are too few to tell.
    pub growth: Option<String>,
    /// The factor of that growth. Logarithms are to base 2.
    pub constant: Option<f64>,
    /// A closed form that equals every point.
    pub formula: Option<String>,
    /// The growth with its constant, such as "0.69 n lg n".
    pub estimate: Option<String>,
    /// The formula, or else the estimate, or else why there is neither.
    pub answer: String,
    /// The sizes on which that was seen, such as "for every n from 2 to 64".
    pub seen: String,
    /// From the smallest size.
    pub points: Vec<CostPoint>,
}

/// One size of a case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct CostPoint {
    /// The number of nodes.
    pub n: u32,
    /// The number of links.
    pub links: u64,
    /// A mean need not be a whole number.
    pub messages: f64,
    /// Every arrangement was tried.
    pub exact: bool,
    /// Replays the run. A mean has none.
    pub link: Option<String>,
}

/// Searches for the best and the worst labels on many sizes, and names the growth of the messages.
///
/// ```
/// let found = hustings::cost(&"algorithm=chang-roberts&sizes=2,3,4,5,6,7".parse()?)?;
/// assert_eq!(found.worst.formula.as_deref(), Some("n(n + 1)/2"));
/// # Ok::<(), hustings::Error>(())
/// ```
pub fn cost(scenario: &Scenario) -> Result<Cost> {
    Costing::new(scenario)?.finish()
}

/// [`cost`], as work that can be done in slices and read on its way.
pub struct Costing {
    pub task: Task<Result<()>>,
    survey: Rc<RefCell<Survey>>,
    /// How many sizes the last report had.
    #[cfg(feature = "web")]
    reported: std::cell::Cell<usize>,
}

impl Costing {
    pub fn new(scenario: &Scenario) -> Result<Self> {
        let plan = Plan::new(scenario)?;
        let survey = Rc::new(RefCell::default());
        let shared = survey.clone();
        Ok(Self {
            task: Task::new(async move |fuel| plan.survey(&shared, &fuel).await),
            survey,
            #[cfg(feature = "web")]
            reported: 0.into(),
        })
    }

    /// All that is known, if a size has been finished since the last call.
    #[cfg(feature = "web")]
    pub fn news(&self) -> Option<Cost> {
        let survey = self.survey.borrow();
        let count = survey.sizes.len();
        (self.reported.replace(count) < count).then(|| Cost::of(&survey))
    }

    pub fn finish(self) -> Result<Cost> {
        self.task.finish()?;
        Ok(Cost::of(&self.survey.borrow()))
    }
}

/// "Worst", or "Worst found" unless every arrangement was tried.
pub fn extreme_title(goal: Goal, is_exact: bool) -> &'static str {
    match (goal, is_exact) {
        (Goal::Best, true) => "Best",
        (Goal::Best, false) => "Best found",
        (Goal::Worst, true) => "Worst",
        (Goal::Worst, false) => "Worst found",
    }
}

impl Cost {
    pub(crate) fn of(survey: &Survey) -> Self {
        let best = extreme(survey, Goal::Best);
        let mean = mean(survey);
        let worst = extreme(survey, Goal::Worst);
        let failed = survey.sizes.iter().find_map(|size| Some((size.nodes, size.failed.as_ref()?)));
        let mut notes = Vec::new();
        let summary = if !worst.points.is_empty() {
            notes.push(method(&worst.points));
            [&worst, &mean, &best].map(|it| format!("{}: {}.", it.title, it.answer)).join(" ")
        } else if failed.is_some() {
            "No election succeeded, so there is no cost to find.".into()
        } else {
            "No election came to its end, so there is no cost to find.".into()
        };
        if let Some((nodes, _)) = failed.filter(|_| !worst.points.is_empty()) {
            notes
                .push(format!("Some elections failed, first on {nodes} nodes. They are left out."));
        }
        if survey.drops_repeats {
            notes.push("The search uses the labels 1 to n, so no label repeats.".into());
        }
        if survey.is_by_chance && !worst.points.is_empty() {
            notes.push("The runs depend on chance too. A rare run may take more messages.".into());
        }
        if let Some(nodes) = survey.stopped_at {
            notes.push(format!("The search gave up at {nodes} nodes: the runs are too long."));
        }
        let failed_run = failed.and_then(|(_, run)| run.to_link().ok());
        Self { best, mean, worst, summary, notes, failed_run, stopped_at: survey.stopped_at }
    }
}

fn point(size: &Searched, messages: f64, link: Option<String>) -> CostPoint {
    CostPoint { n: size.nodes, links: size.links, messages, exact: size.is_exact, link }
}

fn extreme(survey: &Survey, goal: Goal) -> CostCase {
    let mut points = Vec::new();
    let mut samples = Vec::new();
    for size in &survey.sizes {
        if let Some(found) = size.found(goal) {
            points.push(point(size, found.messages as f64, found.link().map(String::from)));
            samples.push(Sample { n: size.nodes, value: found.messages as f64, error: 0.0 });
        }
    }
    CostCase::of(extreme_title(goal, points.iter().all(|point| point.exact)), points, &samples)
}

fn mean(survey: &Survey) -> CostCase {
    let mut points = Vec::new();
    let mut samples = Vec::new();
    for size in &survey.sizes {
        if let Some(mean) = size.mean {
            points.push(point(size, mean.messages, None));
            samples.push(Sample { n: size.nodes, value: mean.messages, error: mean.error });
        }
    }
    CostCase::of("Mean", points, &samples)
}

/// The growth with its constant, to two figures.
pub fn estimate(Growth { class, constant }: Growth) -> String {
    let decimals = (1.0 - libm::log10(constant).floor()).max(0.0) as usize;
    let number = format!("{constant:.decimals$}");
    let is_whole = decimals == 0;
    let number =
        if is_whole { &number } else { number.trim_end_matches('0').trim_end_matches('.') };
    fit::times(number, class.term)
}

impl CostCase {
    fn of(title: &str, points: Vec<CostPoint>, samples: &[Sample]) -> Self {
        let form = fit::closed_form(samples);
        let growth = form.as_ref().and_then(|form| form.growth).or_else(|| fit::growth(samples));
        let formula = form.map(|form| form.text);
        let estimate = growth.map(estimate);
        let answer = match (&formula, &estimate, samples) {
            (Some(formula), ..) => formula.clone(),
            (_, Some(estimate), _) => format!("about {estimate}"),
            (.., [only]) => format!("{} messages", rounded(only.value)),
            _ if fit::can_tell_growth(samples) => "no usual growth fits".into(),
            _ => "too few sizes to tell".into(),
        };
        let mut seen = sizes(&Vec::from_iter(points.iter().map(|point| point.n)));
        // An estimate leaves out lower terms, so it does not hold for every n.
        if formula.is_none()
            && estimate.is_some()
            && let Some(last) = points.last()
        {
            seen = format!("as n grows, tried up to {}", grouped(last.n.into()));
        }
        Self {
            title: title.into(),
            growth: growth.map(|growth| growth.class.name.into()),
            constant: growth.map(|growth| growth.constant),
            formula,
            estimate,
            answer,
            seen,
            points,
        }
    }
}

/// Such as "for every n from 2 to 64".
fn sizes(sizes: &[u32]) -> String {
    const MOST_LISTED: usize = 4;
    let name = |size: &u32| grouped((*size).into());
    match sizes {
        [] => String::new(),
        [first, _, .., last] if (last - first) as usize + 1 == sizes.len() => {
            format!("for every n from {} to {}", name(first), name(last))
        }
        [first, .., last] if sizes.len() > MOST_LISTED => {
            format!("for {} sizes from {} to {}", sizes.len(), name(first), name(last))
        }
        _ => format!("for n = {}", listed(sizes.iter().map(name))),
    }
}

fn method(points: &[CostPoint]) -> String {
    let exact = Vec::from_iter(points.iter().filter(|it| it.exact).map(|it| it.n));
    let tried = match exact.len() {
        0 => "The best and the worst were searched for".into(),
        count if count == points.len() => "Every arrangement was tried".into(),
        _ => {
            format!("All arrangements were tried {}. The other sizes were searched", sizes(&exact))
        }
    };
    format!("{tried}. This is evidence about these sizes, and not a proof.")
}
