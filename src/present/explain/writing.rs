//! A lesson as plain text, Markdown, LaTeX or a web page.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::document::{Element, Span};
use super::grids;
use super::markup::Markup;
use crate::present::columns::heading;

const TEXT_WIDTH: usize = 88;

const LATEX_START: &str = r"\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\usepackage{amsmath}
\usepackage{adjustbox}
\setlength{\parindent}{0pt}
\renewcommand{\arraystretch}{1.4}
\begin{document}

";

pub(super) fn write(
    markup: Markup,
    output: &mut dyn Write,
    parts: &[Element],
    bold: bool,
) -> io::Result<()> {
    let (start, end) = match markup {
        Markup::Text | Markup::Markdown => ("", ""),
        Markup::Latex => (LATEX_START, "\n\\end{document}\n"),
        Markup::Html => (include_str!("start.html"), "</main>\n</body>\n</html>\n"),
    };
    output.write_all(start.as_bytes())?;
    let mut headings = 0;
    for (index, part) in parts.iter().enumerate() {
        output.write_all(if index == 0 { b"" } else { b"\n" })?;
        match part {
            Element::Heading(words) => {
                headings += 1;
                writeln!(output, "{}", numbered_heading(markup, headings, words, bold))
            }
            Element::Sentence(spans) => writeln!(output, "{}", paragraph(markup, spans)),
            Element::Lines(lines) => writeln!(output, "{}", list(markup, lines)),
            Element::Grid(grid) => grids::write(markup, output, grid),
        }?;
    }
    output.write_all(end.as_bytes())
}

fn numbered_heading(markup: Markup, number: usize, words: &str, bold: bool) -> String {
    match markup {
        Markup::Text => heading(&format!("{number}. {words}"), bold).into(),
        Markup::Markdown => format!("## {number}. {words}"),
        Markup::Latex => format!(r"\section{{{}}}", markup.words(words)),
        Markup::Html => format!("<h2>{number}. {words}</h2>"),
    }
}

fn paragraph(markup: Markup, spans: &[Span]) -> String {
    let sentence = markup.sentence(spans);
    match markup {
        Markup::Text => wrapped(&sentence, TEXT_WIDTH).join("\n"),
        Markup::Html => format!("<p>{sentence}</p>"),
        Markup::Markdown | Markup::Latex => sentence,
    }
}

fn list(markup: Markup, lines: &[Vec<Span>]) -> String {
    let line = |spans: &Vec<Span>| {
        let line = markup.sentence(spans);
        match markup {
            Markup::Text => format!("  {}", wrapped(&line, TEXT_WIDTH - 6).join("\n      ")),
            Markup::Markdown => format!("- {line}"),
            Markup::Latex => format!(r"\item[] {line}"),
            Markup::Html => format!("<li>{line}</li>"),
        }
    };
    let lines = lines.iter().map(line).collect::<Vec<_>>().join("\n");
    match markup {
        Markup::Text | Markup::Markdown => lines,
        Markup::Latex => format!("\\begin{{itemize}}\n{lines}\n\\end{{itemize}}"),
        Markup::Html => format!("<ul>\n{lines}\n</ul>"),
    }
}

fn wrapped(sentence: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ') {
        match lines.last_mut().filter(|line| line.width() + word.width() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
