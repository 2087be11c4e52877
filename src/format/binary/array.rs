//! A square matrix in numpy's `.npy` format.

use npyz::{DType, Deserialize, NpyFile, Order, TypeChar};

use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::format::listing::Given;
use crate::format::text::context::Context;
use crate::format::text::draft::Draft;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::list;

/// A matrix's header takes about 120 bytes.
const MAX_HEADER_BYTES: usize = 1024;

pub(crate) fn is_array(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY")
}

pub(crate) fn read_array(bytes: &[u8], context: &mut Context) -> Parsed<Model> {
    if !has_plain_header(bytes) {
        return Err(not_a_matrix());
    }
    let file = NpyFile::new(bytes).map_err(damaged)?;
    let DType::Plain(kind) = file.dtype() else { return Err(not_a_matrix()) };
    let states = match *file.shape() {
        [rows, columns] if rows == columns => rows,
        ref shape => {
            let fault = Fault::new(format!("the array has the shape ({})", list(shape)));
            return Err(fault.advising("save one matrix, with a row and a column for each state"));
        }
    };
    let mut draft = Draft::new(context.options);
    match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 8) => add_entries(file, &mut draft, Given::Float),
        (TypeChar::Float, 4) => add_entries(file, &mut draft, Given::Single),
        (TypeChar::Int, 8) => add_entries(file, &mut draft, whole::<i64>),
        (TypeChar::Int, 4) => add_entries(file, &mut draft, whole::<i32>),
        (TypeChar::Int, 2) => add_entries(file, &mut draft, whole::<i16>),
        (TypeChar::Int, 1) => add_entries(file, &mut draft, whole::<i8>),
        (TypeChar::Uint, 8) => add_entries(file, &mut draft, whole::<u64>),
        (TypeChar::Uint, 4) => add_entries(file, &mut draft, whole::<u32>),
        (TypeChar::Uint, 2) => add_entries(file, &mut draft, whole::<u16>),
        (TypeChar::Uint, 1) => add_entries(file, &mut draft, whole::<u8>),
        _ => Err(not_a_matrix()),
    }?;
    draft.finish(Names::Numbered(states as usize), context)
}

/// npyz recurses on the brackets in a header, and trusts its length and its shape.
fn has_plain_header(bytes: &[u8]) -> bool {
    let (length, rest) = match *bytes.get(6..).unwrap_or_default() {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [_, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return false,
    };
    rest.get(..length as usize).is_some_and(|header| {
        let count = |signs: &[u8]| header.iter().filter(|byte| signs.contains(byte)).count();
        header.len() <= MAX_HEADER_BYTES && count(b"([{") == 2 && count(b"0123456789") < 18
    })
}

fn add_entries<T: Deserialize + Default + PartialEq>(
    file: NpyFile<&[u8]>,
    draft: &mut Draft,
    given: impl Fn(T) -> Given,
) -> Parsed<()> {
    let (states, order) = (file.shape()[0] as usize, file.order());
    let mut scratch = String::new();
    for (index, entry) in file.data::<T>().map_err(damaged)?.enumerate() {
        let (entry, slow, fast) = (entry.map_err(damaged)?, index / states, index % states);
        if entry != T::default() || slow == fast {
            let ends = if order == Order::C { (slow, fast) } else { (fast, slow) };
            draft.push_numbered(0, ends, given(entry).parse(&mut scratch))?;
        }
    }
    Ok(())
}

fn whole<T: Into<i128>>(entry: T) -> Given {
    let entry = entry.into();
    i64::try_from(entry).map_or_else(|_| Given::Text(entry.to_string()), Given::Integer)
}

fn not_a_matrix() -> Fault {
    Fault::new("this numpy file is not a matrix of integers or of 32- or 64-bit floats")
        .advising("save one with numpy.save(path, numpy.asarray(matrix, dtype=float))")
}

fn damaged(_: impl std::error::Error) -> Fault {
    Fault::new("this numpy file is damaged or cut short").advising("save it again")
}
