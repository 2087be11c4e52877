//! Kinds of file that are not read. Each is refused by its name, with a way to export it.

use crate::message::fault::Fault;

pub(crate) const ZIP: &[u8] = b"PK\x03\x04";
pub(crate) const OLD_OFFICE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

const UNPACK: &str = "unpack it first";
const AS_CSV: &str = "save the table as CSV";
/// `write_weighted_edgelist` would lose weights that are named `rate`, and split names at spaces.
const FROM_NETWORKX: &str = "save its edges with networkx.to_pandas_edgelist(graph).to_csv(path)";

/// How a file starts, some bytes further on, its kind, and the advice.
type Kind = (&'static [u8], &'static str, &'static str, &'static str);

const BINARY: [Kind; 19] = [
    (
        ZIP,
        ".npy",
        "an .npz archive of numpy or scipy",
        "save one array with numpy.save, or a sparse matrix with scipy.io.mmwrite",
    ),
    (ZIP, "xl/", "a workbook", AS_CSV),
    (ZIP, "spreadsheet", "a workbook", AS_CSV),
    (ZIP, "", "a zip archive", UNPACK),
    (OLD_OFFICE, "", "a workbook", AS_CSV),
    (b"\x93NUMPY", "", "a numpy array", "save it with numpy.savetxt"),
    (b"\x1f\x8b", "", "a gzip file", "unpack it first, or use write.csv if R saved it"),
    (b"\xfd7zXZ", "", "an xz file", UNPACK),
    (b"BZh", "", "a bzip2 file", UNPACK),
    (b"\x28\xb5\x2f\xfd", "", "a zstd file", UNPACK),
    (b"PAR1", "", "a parquet file", AS_CSV),
    (b"ARROW1", "", "an Arrow or Feather file", AS_CSV),
    (b"\x89HDF", "", "an HDF5 file", AS_CSV),
    (b"MATLAB ", "", "a .mat file of MATLAB", "save the matrix with writematrix"),
    (b"SQLite format", "", "an SQLite database", AS_CSV),
    (b"\x80\x03", "", "a pickle of Python", AS_CSV),
    (b"\x80\x04", "", "a pickle of Python", AS_CSV),
    (b"\x80\x05", "", "a pickle of Python", AS_CSV),
    (b"%PDF", "", "a PDF document", "copy the table into a spreadsheet"),
];

const TEXT: [Kind; 11] = [
    (b"<", "<graphml", "GraphML", FROM_NETWORKX),
    (b"<", "<gexf", "GEXF", FROM_NETWORKX),
    (b"<", "<table", "a table in HTML or XML", AS_CSV),
    (b"<?xml", "", "XML", AS_CSV),
    (b"graph [", "", "GML", FROM_NETWORKX),
    (b"digraph", "->", "a graph in DOT", "list its edges under the header from,to,weight"),
    (b"*vertices", "", "a graph for Pajek", FROM_NETWORKX),
    (b"{", "\"multigraph\"", "networkx's JSON", FROM_NETWORKX),
    (b"<", "stored elements", "scipy's print of a sparse matrix", "save it with scipy.io.mmwrite"),
    (b"structure(", "", "the output of R's dput", "save the matrix with write.csv"),
    (b"", "sparse Matrix of class", "R's print of a sparse matrix", "save it with Matrix::writeMM"),
];

/// The fault for bytes that are not text, if their kind is known.
pub(super) fn foreign_binary(bytes: &[u8]) -> Option<Fault> {
    among(&BINARY, bytes)
}

/// A better fault for a text that could not be read, if its kind is known.
pub(crate) fn foreign_text(text: &str) -> Option<Fault> {
    let first_line = text.lines().next().unwrap_or_default();
    let has_attributes =
        first_line.splitn(3, ' ').nth(2).is_some_and(|rest| rest == "{}" || rest.starts_with("{'"));
    if has_attributes && !first_line.starts_with(['{', '[']) {
        return Some(refusal("networkx's list with attributes", FROM_NETWORKX));
    }
    among(&TEXT, text.trim_start().as_bytes())
}

fn among(kinds: &[Kind], bytes: &[u8]) -> Option<Fault> {
    let (.., kind, advice) = kinds.iter().find(|(start, inside, ..)| {
        bytes.starts_with(start) && memchr::memmem::find(bytes, inside.as_bytes()).is_some()
    })?;
    Some(refusal(kind, advice))
}

fn refusal(kind: &str, advice: &str) -> Fault {
    Fault::new(format!("this is {kind}, which is not read here")).advising(advice)
}
