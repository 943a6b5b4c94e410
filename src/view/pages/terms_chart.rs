//! Watch's chart of each node's term against time.

use crate::drivers::playback::{Playback, TermChange};
use crate::engine::Tick;
use crate::scenario::Position;
use crate::view::charts::{Axis, Chart, Series, Style, Table};
use crate::view::draw::palette::{GOLD, Palette};
use crate::view::narration;

/// More nodes than there are colours share one.
const MOST_NAMED: usize = 6;
/// The height, in terms, over which the lines of one term are spread so that all can be seen.
const SPREAD: f64 = 0.36;

/// `None` if the run has no terms to show.
pub fn chart(playback: &Playback, position: Position, palette: &Palette) -> Option<Chart> {
    let nodes = &playback.terms.by_node;
    let highest = nodes.iter().flatten().map(|change| change.term).max()?;
    let last = playback.horizon().ticks.max(1) - 1;
    let now = (position.ticks.max(1) - 1).min(last);
    let mut data = Table::new(&["node", "from tick", "term", "state"]);
    let mut lines = vec![];
    let mut leading = vec![];
    let mut won = vec![];
    let mut crashes = vec![];
    for (at, changes) in nodes.iter().enumerate() {
        let past = &changes[..changes.partition_point(|change| change.tick < position.ticks)];
        let offset = SPREAD * ((at as f64 + 0.5) / nodes.len() as f64 - 0.5);
        let place = |tick: Tick, change: &TermChange| (tick as f64, change.term as f64 + offset);
        let name = narration::name(at as u32, &*playback.cursor.run);
        let (title, colour) = if nodes.len() <= MOST_NAMED {
            (name.clone(), palette.series(at))
        } else {
            (if at == 0 { "Each node" } else { "" }.into(), palette.blue)
        };
        lines.push(Series::new(title, Style::Trace, colour, Vec::new()));
        let mut points = Vec::new();
        let ends = past.iter().skip(1).map(|next| next.tick).chain([now]);
        for (change, end) in past.iter().zip(ends) {
            let stretch = [place(change.tick, change), place(end, change)];
            if change.is_down {
                if !points.is_empty() {
                    points.push(stretch[0]);
                }
                lines.push(Series::new("", Style::Trace, colour, std::mem::take(&mut points)));
                crashes.push(stretch[0]);
            } else {
                points.extend(stretch);
            }
            if change.leads {
                leading.push(Series::new("", Style::Band, GOLD, stretch.into()));
                won.push(stretch[0]);
            }
            let state = if change.is_down {
                "crashed"
            } else if change.leads {
                "leader"
            } else {
                ""
            };
            let tick = change.tick.to_string();
            let term = change.term.to_string();
            data.rows.push(vec![name.clone(), tick, term, state.into()]);
        }
        lines.push(Series::new("", Style::Trace, colour, points));
    }
    let mut series = [leading, lines].concat();
    series.push(Series::new("Leads", Style::Band, GOLD, Vec::new()));
    series.push(Series::new("Elected", Style::Dots(3), palette.ink, won));
    if nodes.iter().flatten().any(|change| change.is_down) {
        series.push(Series::new("Crashed", Style::Crosses, palette.red, crashes));
    }
    Some(Chart {
        title: "Each node's term, by tick".into(),
        x: Axis::new("tick", 0.0..last as f64),
        y: Axis::new("term", -SPREAD..highest.max(1) as f64 + SPREAD),
        series,
        data: Some(data),
        ..Chart::default()
    })
}
