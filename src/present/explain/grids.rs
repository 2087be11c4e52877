//! A lesson's matrices and tables, in each markup.

use std::io::{self, Write};

use super::document::Grid;
use super::markup::Markup;
use crate::present::columns;

pub(super) fn write(markup: Markup, output: &mut dyn Write, grid: &Grid) -> io::Result<()> {
    match markup {
        Markup::Text => text(output, grid),
        Markup::Markdown => markdown(output, grid),
        Markup::Latex => latex(output, grid),
        Markup::Html => html(output, grid),
    }
}

/// The heading row, which is blank if the columns have no names, and then the other rows.
fn cells(markup: Markup, grid: &Grid, divider: Option<&str>) -> Vec<Vec<String>> {
    let heading = (0..grid.entries[0].len())
        .map(|c| grid.columns.get(c).map_or(String::new(), |name| markup.name(name)));
    let body = grid.rows.iter().zip(&grid.entries).map(|(name, row)| {
        [markup.name(name)]
            .into_iter()
            .chain(row.iter().map(|entry| markup.number(entry)))
            .collect()
    });
    let mut rows: Vec<Vec<_>> =
        [[String::new()].into_iter().chain(heading).collect()].into_iter().chain(body).collect();
    if let Some((column, divider)) = grid.divider.zip(divider) {
        rows.iter_mut().for_each(|row| row.insert(column + 1, divider.into()));
    }
    rows
}

fn text(output: &mut dyn Write, grid: &Grid) -> io::Result<()> {
    let mut rows = cells(Markup::Text, grid, Some("│"));
    rows.iter_mut().for_each(|row| row.insert(0, String::new()));
    columns::write(
        output,
        &rows[usize::from(grid.columns.is_empty())..],
        |column| column > 1,
        false,
    )
}

fn markdown(output: &mut dyn Write, grid: &Grid) -> io::Result<()> {
    let mut rows = cells(Markup::Markdown, grid, Some("│"));
    rows.insert(
        1,
        (0..rows[0].len()).map(|column| if column == 0 { ":--" } else { "--:" }.into()).collect(),
    );
    rows.iter().try_for_each(|row| writeln!(output, "| {} |", row.join(" | ")))
}

fn html(output: &mut dyn Write, grid: &Grid) -> io::Result<()> {
    writeln!(output, "<div class=\"scroll\"><table>")?;
    let rows = cells(Markup::Html, grid, None).into_iter().enumerate();
    for (index, row) in rows.skip(grid.columns.is_empty().into()) {
        write!(output, "<tr><th>{}</th>", row[0])?;
        let tag = if index == 0 { "th" } else { "td" };
        for (column, cell) in row[1..].iter().enumerate() {
            let class = if Some(column) == grid.divider { " class=\"divided\"" } else { "" };
            write!(output, "<{tag}{class}>{cell}</{tag}>")?;
        }
        writeln!(output, "</tr>")?;
    }
    writeln!(output, "</table></div>")
}

fn latex(output: &mut dyn Write, grid: &Grid) -> io::Result<()> {
    let align = |column| if Some(column) == grid.divider { "|r" } else { "r" };
    let columns: String = (0..grid.entries[0].len()).map(align).collect();
    writeln!(
        output,
        "\\begin{{center}}\\adjustbox{{max width=\\linewidth}}{{\\begin{{tabular}}{{l|{columns}}}"
    )?;
    for (index, row) in
        cells(Markup::Latex, grid, None).iter().enumerate().skip(grid.columns.is_empty().into())
    {
        writeln!(output, r"{} \\{}", row.join(" & "), if index == 0 { r" \hline" } else { "" })?;
    }
    writeln!(output, r"\end{{tabular}}}}\end{{center}}")
}
