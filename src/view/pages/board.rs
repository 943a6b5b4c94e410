//! The board on which a network is drawn by hand. Its units are pixels.

use crate::scenario::{Drawing, MAX_DRAWN_NODES, Spot, Stroke};
use crate::view::draw::picture::{Point, point};
use crate::view::layout::{Camera, Layout};
use crate::{Error, Result, Scenario};
use serde::Serialize;

/// No node's centre is nearer to the edge than this.
const MARGIN: f64 = 24.0;
/// A node that is added or moved comes to rest on a grid, which makes rows easy to line up.
const GRID: f64 = 8.0;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Board {
    /// Each node's spot and label.
    pub nodes: Vec<([u32; 2], i64)>,
    /// Each link's ends, lower first, and the weight that a run would use.
    pub links: Vec<(u32, u32, i64)>,
    /// Whether the network lists its own weights.
    pub weighted: bool,
    /// An empty spot, for a node that is added by keyboard.
    pub vacant: [u32; 2],
    /// How many parts the network has that no link joins.
    pub parts: u32,
}

fn point_of([x, y]: Spot) -> Point {
    point(x.into(), y.into())
}

fn snapped(at: Point, size: Point) -> Spot {
    let snap =
        |value: f64, room: f64| ((value / GRID).round() * GRID).min(room - MARGIN).max(MARGIN);
    [snap(at.x, size.x) as u32, snap(at.y, size.y) as u32]
}

/// The scenario's own positions if they are all on the board, and otherwise Watch's layout.
fn spots(scenario: &Scenario, size: Point) -> Result<Vec<Spot>> {
    if scenario.setup().nodes() > MAX_DRAWN_NODES {
        let advice = "Choose a smaller one, or press Clear to start from nothing";
        let limit =
            format!("Only a network of up to {MAX_DRAWN_NODES} nodes can be changed by hand");
        return Err(Error::new("", format!("{limit}. {advice}.")));
    }
    let within =
        |value: u32, room: f64| (MARGIN / 2.0..=room - MARGIN / 2.0).contains(&value.into());
    let fits =
        |spots: &Vec<Spot>| spots.iter().all(|&[x, y]| within(x, size.x) && within(y, size.y));
    Ok(scenario.positions().filter(fits).unwrap_or_else(|| {
        let layout = Layout::new(scenario, size - point(MARGIN, MARGIN), Camera::default());
        let spot = |at: &Point| [at.x, at.y].map(|value| (value + MARGIN / 2.0).round() as u32);
        layout.points.iter().map(spot).collect()
    }))
}

/// The spot nearest the middle that is clear of nodes and links, or else the clearest.
fn vacant(drawing: &Drawing, size: Point) -> Spot {
    const CLEAR: f64 = 90.0;
    let at = |node: u32| point_of(drawing.spots[node as usize]);
    let merit = |&spot: &Spot| {
        let spot = point_of(spot);
        let nodes = drawing.spots.iter().map(|&node| (point_of(node) - spot).length());
        let links = drawing.links.keys().take(200);
        let links = links.map(|&(a, b)| 40.0 + (spot.nearest_on(at(a), at(b)) - spot).length());
        (nodes.chain(links).fold(CLEAR, f64::min) as i64, -(spot - size * 0.5).length() as i64)
    };
    let steps = |room: f64| (1..16).map(move |step| room * f64::from(step) / 16.0);
    let grid = steps(size.x).flat_map(|x| steps(size.y).map(move |y| snapped(point(x, y), size)));
    grid.max_by_key(merit).expect("the grid has spots")
}

pub fn board(scenario: &Scenario, size: Point) -> Result<Board> {
    let drawing = Drawing::of(scenario, spots(scenario, size)?);
    Ok(Board {
        vacant: vacant(&drawing, size),
        links: drawing.links.iter().map(|(&(a, b), &weight)| (a, b, weight)).collect(),
        nodes: drawing.spots.into_iter().zip(drawing.labels).collect(),
        weighted: drawing.weighted,
        parts: scenario.setup().topology.pieces(),
    })
}

/// The scenario after a stroke on a board of this size, and the keys that it has dropped.
pub fn draw(
    scenario: &Scenario,
    size: Point,
    mut stroke: Stroke,
) -> Result<(Scenario, Vec<&'static str>)> {
    if let Stroke::Begin(spot) | Stroke::AddNode(spot) | Stroke::MoveNode(_, spot) = &mut stroke {
        *spot = snapped(point_of(*spot), size);
    }
    scenario.drawn(&stroke, || spots(scenario, size))
}
