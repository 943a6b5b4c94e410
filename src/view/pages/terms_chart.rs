//! Watch's chart of terms: a row for each node, and in it a block for each term.

use crate::drivers::playback::{Playback, TermChange};
use crate::scenario::Position;
use crate::view::charts::{Axis, Caption, Chart, Series, Style, Table};
use crate::view::draw::palette::{GOLD, ON_GOLD, Palette};
use crate::view::narration;

/// `None` if the run has no terms to show.
pub fn chart(playback: &Playback, position: Position, palette: &Palette) -> Option<Chart> {
    let nodes = &playback.terms.by_node;
    nodes.iter().flatten().next()?;
    let last = playback.horizon().ticks.max(1) - 1;
    let now = (position.ticks.max(1) - 1).min(last);
    let mut data = Table::new(&["node", "from tick", "term", "state"]);
    let spans = |name: &str, colour| Series::new(name, Style::Spans, colour, Vec::new());
    // Terms take two shades in turn, so that each change shows.
    let mut following = [
        spans("In a term", palette.tint(palette.blue, 0.16)),
        spans("", palette.tint(palette.blue, 0.34)),
    ];
    let mut leading = spans("Leads", GOLD);
    let mut crashes = Series::new("Crashes", Style::Crosses, palette.red, Vec::new());
    let mut captions = Vec::new();
    let mut names = Vec::new();
    for (node, changes) in (0..).zip(nodes) {
        let past = &changes[..changes.partition_point(|change| change.tick < position.ticks)];
        let y = (nodes.len() - 1) as f64 - f64::from(node);
        let name = narration::name(node, &*playback.cursor.run);
        let ends = past.iter().skip(1).map(|next| next.tick).chain([now]);
        for (&TermChange { tick, term, leads, is_down }, end) in past.iter().zip(ends) {
            let from = tick as f64;
            let to = end as f64;
            let texts = vec![format!("term {term}"), term.to_string()];
            let state = if is_down {
                crashes.points.push((from, y));
                "crashed"
            } else if leads {
                leading.points.extend([(from, y), (to, y)]);
                captions.push(Caption { from, to, y, texts, colour: ON_GOLD });
                "leader"
            } else {
                following[term as usize % 2].points.extend([(from, y), (to, y)]);
                captions.push(Caption { from, to, y, texts, colour: palette.ink });
                ""
            };
            data.rows.push(vec![name.clone(), tick.to_string(), term.to_string(), state.into()]);
        }
        names.insert(0, name);
    }
    let [even, odd] = following;
    Some(Chart {
        title: "Each node's term, by tick".into(),
        x: Axis::new("tick", 0.0..last as f64),
        y: Axis { names, ..Axis::new("each node's term", -0.6..nodes.len() as f64 - 0.5) },
        series: vec![even, odd, leading, crashes],
        captions,
        data: Some(data),
        ..Chart::default()
    })
}
