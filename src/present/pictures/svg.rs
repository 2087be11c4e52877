//! A diagram as SVG. dagre places the nodes, the labels and the bends; the drawing is here.

use std::collections::BTreeMap;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{LabelPos, Point};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::diagram::{Arrow, Diagram, Node, RATES_CAPTION};
use super::template::fill;

const MARGIN: f64 = 14.0;
const LEGEND_ROW: f64 = 20.0;

/// How far a loop stands out from its node.
const LOOP: f64 = 16.0;

/// The fill and the border of each class in turn.
const CLASS_COLOURS: [(&str, &str); 6] = [
    ("#dbeafe", "#2563eb"),
    ("#dcfce7", "#15803d"),
    ("#fef3c7", "#b45309"),
    ("#f3e8ff", "#7e22ce"),
    ("#ffe4e6", "#be123c"),
    ("#cffafe", "#0e7490"),
];
const PLAIN: (&str, &str) = ("#ffffff", "#475569");
const ACTION: (&str, &str) = ("#fef9c3", "#a16207");
const ABSORBING: (&str, &str) = ("#334155", "#334155");

/// The viewer's font is unknown, so this errs on the wide side.
fn text_width(text: &str, size: f64) -> f64 {
    let wide = text.chars().filter(|c| c.is_uppercase() || "mw%@&".contains(*c)).count();
    (text.width() as f64 * 0.6 + wide as f64 * 0.22) * size
}

fn colours(node: &Node) -> (&'static str, &'static str) {
    match node.class {
        Some(class) => CLASS_COLOURS[class % CLASS_COLOURS.len()],
        None if node.is_absorbing => ABSORBING,
        None if node.is_action => ACTION,
        None => PLAIN,
    }
}

fn caption(node: &Node) -> Option<String> {
    let parts: Vec<_> = node.detail.as_deref().into_iter().chain(node.start.as_deref()).collect();
    (!parts.is_empty()).then(|| parts.join(" · "))
}

fn lay_out(diagram: &Diagram) -> Graph<NodeLabel, EdgeLabel> {
    let mut graph =
        Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    let entering = |node| diagram.arrows.iter().filter(|arrow| arrow.to == node).count();
    // dagre breaks cycles from the first node on, which puts a start at the top.
    let mut nodes: Vec<_> = diagram.nodes.iter().enumerate().collect();
    nodes.sort_by_key(|(_, node)| node.start.is_none());
    for (index, node) in nodes {
        let caption = caption(node);
        let width =
            text_width(&node.label, 15.0).max(text_width(caption.as_deref().unwrap_or(""), 11.0));
        let width = (width + 24.0).max(48.0).max(14.0 * entering(index) as f64 + 16.0);
        let height = if caption.is_some() {
            48.0
        } else if node.is_action {
            26.0
        } else {
            36.0
        };
        graph.set_node(key(index), Some(NodeLabel { width, height, ..NodeLabel::default() }));
    }
    for arrow in &diagram.arrows {
        let room = if arrow.from == arrow.to { LOOP + 6.0 } else { 6.0 };
        let (width, height) = (text_width(&arrow.label, 12.0) + room, 16.0);
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(key(arrow.from), key(arrow.to), Some(label), None);
    }
    // Many arrows into one node need height to fan in.
    let busiest = (0..diagram.nodes.len()).map(entering).max().unwrap_or(0);
    let ranksep = if busiest >= 6 && diagram.nodes.len() <= 12 { 130.0 } else { 62.0 };
    let options = LayoutOptions {
        nodesep: 20.0,
        edgesep: 8.0,
        ranksep,
        tie_keep_first: true,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));
    graph
}

fn key(node: usize) -> String {
    format!("n{node}")
}

/// The centre and the size of something that is drawn.
#[derive(Clone, Copy)]
struct Place {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Place {
    fn of(node: &NodeLabel) -> Self {
        let [x, y] = [node.x, node.y].map(|at| at.unwrap_or(0.0).round());
        Self { x, y, width: node.width.round(), height: node.height }
    }
}

/// The smallest box around all that is drawn: its left, top, right and bottom.
struct Bounds([f64; 4]);

impl Bounds {
    fn cover(&mut self, Place { x, y, width, height }: Place) {
        let [left, top, right, bottom] = self.0;
        let (across, down) = (width / 2.0, height / 2.0);
        self.0 =
            [left.min(x - across), top.min(y - down), right.max(x + across), bottom.max(y + down)];
    }
}

/// Moves the ends of the routes to the top or the bottom of their nodes, spread out in the order of
/// where they come from, so that no two meet and none cuts across a neighbour.
fn spread_ends(diagram: &Diagram, routes: &mut [Vec<Point>], places: &[Place]) {
    let mut sides = BTreeMap::<(usize, bool), Vec<(f64, usize, usize)>>::new();
    for (index, (arrow, route)) in diagram.arrows.iter().zip(&*routes).enumerate() {
        let Some(last @ 2..) = route.len().checked_sub(1) else { continue };
        for (node, end, bend) in [(arrow.from, 0, &route[1]), (arrow.to, last, &route[last - 1])] {
            sides.entry((node, bend.y > places[node].y)).or_default().push((bend.x, index, end));
        }
    }
    for ((node, is_bottom), mut ends) in sides {
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Place { x, y, width, height } = places[node];
        let gap = ((width - 12.0) / ends.len() as f64).min(20.0);
        for (turn, &(_, route, end)) in ends.iter().enumerate() {
            let offset = (turn as f64 - (ends.len() - 1) as f64 / 2.0) * gap;
            routes[route][end] =
                Point::new(x + offset, y + height / if is_bottom { 2.0 } else { -2.0 });
        }
    }
}

/// A curve through the points, upright at each, and straight for the length of its head.
fn curve(points: &[Point]) -> String {
    let mut path = format!("M{:.1},{:.1}", points[0].x, points[0].y);
    for (index, [a, b]) in points.array_windows().enumerate() {
        let head = if index + 2 == points.len() { 8_f64.copysign(b.y - a.y) } else { 0.0 };
        let (end, middle) = (b.y - head, (a.y + b.y - head) / 2.0);
        path += &format!("C{:.1},{middle:.1} {x:.1},{middle:.1} {x:.1},{end:.1}", a.x, x = b.x);
    }
    path + &format!("V{:.1}", points[points.len() - 1].y)
}

impl Diagram {
    /// The diagram as SVG, which needs no other program to lay it out.
    pub fn to_svg(&self) -> String {
        let graph = lay_out(self);
        let place = |node| Place::of(&graph.node(&key(node)).cloned().unwrap_or_default());
        let places: Vec<_> = (0..self.nodes.len()).map(place).collect();
        let mut bounds = Bounds([f64::MAX, f64::MAX, f64::MIN, f64::MIN]);
        places.iter().for_each(|&place| bounds.cover(place));
        let nodes =
            self.nodes.iter().zip(&places).map(|(node, &place)| drawn_node(self, node, place));
        let nodes: Vec<_> = nodes.collect();
        let arrows = drawn_arrows(self, &graph, &places, &mut bounds);
        let legend = legend(self);
        let [left, top, right, bottom] = bounds.0.map(f64::round);
        let width = (right - left).max(if legend.is_empty() { 0.0 } else { 190.0 }) + 2.0 * MARGIN;
        let legend_height =
            if legend.is_empty() { 0.0 } else { MARGIN + LEGEND_ROW * legend.len() as f64 };
        let values = json!({
            "left": ((left + right - width) / 2.0).round(), "top": top - MARGIN, "width": width,
            "height": bottom - top + 2.0 * MARGIN + legend_height, "legend_top": bottom + 2.0 * MARGIN,
            "legend_row": LEGEND_ROW, "nodes": nodes, "arrows": arrows, "legend": legend,
        });
        fill(include_str!("diagram.svg"), values)
    }
}

fn drawn_node(diagram: &Diagram, node: &Node, Place { x, y, width, height }: Place) -> Value {
    let (fill, border) = colours(node);
    let is_closed = node.is_absorbing || node.class.is_some_and(|class| diagram.classes[class]);
    json!({
        "x": x, "y": y, "width": width, "height": height, "fill": fill, "border": border,
        "label": node.label, "caption": caption(node), "start": node.start.is_some(),
        "absorbing": node.is_absorbing, "closed": is_closed,
    })
}

fn drawn_arrows(
    diagram: &Diagram,
    graph: &Graph<NodeLabel, EdgeLabel>,
    places: &[Place],
    bounds: &mut Bounds,
) -> Vec<Value> {
    let edge = |arrow: &Arrow| graph.edge(&key(arrow.from), &key(arrow.to), None);
    let route = |arrow: &Arrow| match edge(arrow) {
        Some(edge) if arrow.from != arrow.to => edge.points.clone(),
        _ => Vec::new(),
    };
    let mut routes: Vec<_> = diagram.arrows.iter().map(route).collect();
    spread_ends(diagram, &mut routes, places);
    let mut arrows = Vec::new();
    for (arrow, route) in diagram.arrows.iter().zip(&routes) {
        let Some(edge) = edge(arrow) else { continue };
        let width = (text_width(&arrow.label, 12.0) + 4.0).round();
        let (path, x, y) = if arrow.from == arrow.to {
            let node = places[arrow.from];
            let (side, reach) = (node.x + node.width / 2.0, 2.0 * LOOP);
            let path = format!("M{side},{} c{reach},-14 {reach},30 1,16", node.y - 8.0);
            (path, side + reach - 7.0 + width / 2.0, node.y)
        } else {
            for bend in &edge.points {
                bounds.cover(Place { x: bend.x, y: bend.y, width: 4.0, height: 4.0 });
            }
            let middle = &edge.points[edge.points.len() / 2];
            (curve(route), edge.x.unwrap_or(middle.x), edge.y.unwrap_or(middle.y))
        };
        bounds.cover(Place { x, y, width, height: 16.0 });
        arrows.push(json!({
            "path": path, "label": arrow.label, "x": x.round(), "y": y.round(), "width": width,
        }));
    }
    arrows
}

fn legend(diagram: &Diagram) -> Vec<Value> {
    fn row((fill, border): (&str, &str), text: &str, closed: bool) -> Value {
        json!({"fill": fill, "border": border, "text": text, "closed": closed})
    }
    let classes = diagram.classes.iter().zip(CLASS_COLOURS).map(|(&closed, colours)| {
        row(colours, if closed { "closed class: never left" } else { "transient class" }, closed)
    });
    let has_absorbing = diagram.nodes.iter().any(|node| node.is_absorbing);
    let absorbing = has_absorbing.then(|| row(ABSORBING, "absorbing", true));
    let rates = diagram.has_rates.then(|| json!({"text": RATES_CAPTION, "arrow": true}));
    let action =
        diagram.nodes.iter().any(|node| node.is_action).then(|| row(ACTION, "action", false));
    classes.chain(action).chain(absorbing).chain(rates).collect()
}
