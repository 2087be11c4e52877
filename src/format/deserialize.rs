//! A chain from serde, by way of JSON text.

use std::io;

use serde::{Deserialize, Deserializer, de};

use super::kind::Format;
use super::reader::Reader;
use crate::{Chain, Parametric};

/// Takes any of the JSON forms from any self-describing format. Floats are refused, because serde
/// has already rounded them: write `"0.1"`, or parse the text itself with [`str::parse`].
impl<'de> Deserialize<'de> for Chain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parametric::deserialize(deserializer)?.to_chain().map_err(de::Error::custom)
    }
}

/// As for a [`Chain`], but parameters need no values.
impl<'de> Deserialize<'de> for Parametric {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut json = Vec::new();
        let mut writer = serde_json::Serializer::with_formatter(&mut json, NoFloats);
        serde_transcode::transcode(deserializer, &mut writer).map_err(de::Error::custom)?;
        let reader = Reader::new().format(Format::Json).literal(true);
        reader.read_parametric(&json).map_err(de::Error::custom)
    }
}

struct NoFloats;

impl serde_json::ser::Formatter for NoFloats {
    /// Without a space, nested counts would be doubted as those of pandas.
    fn begin_object_value<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }

    fn write_f32<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        self.write_f64(writer, value.into())
    }

    fn write_f64<W: io::Write + ?Sized>(&mut self, _: &mut W, value: f64) -> io::Result<()> {
        Err(io::Error::other(format!("the float {value} may have been rounded: put it in quotes")))
    }
}
