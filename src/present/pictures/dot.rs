//! A diagram in Graphviz's language.

use super::diagram::{Diagram, RATES_CAPTION};

/// Graphviz reads `\` and entities such as `&lt;` even in a quoted label.
fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

impl Diagram {
    /// The diagram in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        let mut lines =
            vec!["digraph chain {".to_string(), "  node [shape=box, style=rounded];".into()];
        lines.extend(self.has_rates.then(|| format!("  label=\"{RATES_CAPTION}\";")));
        for (index, node) in self.nodes.iter().enumerate() {
            let detail =
                node.detail.as_ref().map_or(String::new(), |detail| format!(r"\n{detail}"));
            let border = match node.is_absorbing {
                _ if node.is_action => ", shape=ellipse, style=dashed",
                true => ", peripheries=2",
                false => "",
            };
            lines.push(format!("  n{index} [label=\"{}{detail}\"{border}];", escaped(&node.label)));
            if let Some(start) = &node.start {
                lines.push(format!("  start{index} [label=\"{start}\", shape=plaintext];"));
                lines.push(format!("  start{index} -> n{index};"));
            }
        }
        for (class, &is_closed) in self.classes.iter().enumerate() {
            let members =
                self.nodes.iter().enumerate().filter(|(_, node)| node.class == Some(class));
            let members: String = members.map(|(index, _)| format!(" n{index};")).collect();
            let (kind, style) =
                if is_closed { ("closed", "solid") } else { ("transient", "dashed") };
            lines.push(format!(
                "  subgraph cluster{class} {{ label=\"{kind} class\"; style={style};{members} }}"
            ));
        }
        for arrow in &self.arrows {
            lines.push(format!("  n{} -> n{} [label=\"{}\"];", arrow.from, arrow.to, arrow.label));
        }
        lines.join("\n") + "\n}\n"
    }
}
