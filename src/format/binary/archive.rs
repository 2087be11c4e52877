//! The XML files in a zipped workbook, and the limit on their size, which a small file can pass many times over.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

/// About ten million cells in Excel's XML.
pub(super) const MAX_UNPACKED_BYTES: u64 = 512 << 20;

/// Text that ends in a percent sign is visited as a tag of this name.
pub(super) const ENDS_IN_PERCENT: &str = "%";

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// How far an archive's files together stay under the limit, if they do.
pub(super) fn room_left(archive: &mut Archive) -> io::Result<Option<u64>> {
    if archive.decompressed_size().is_some_and(|claimed| claimed > MAX_UNPACKED_BYTES.into()) {
        return Ok(None);
    }
    // The claim may be false.
    let mut room = Some(MAX_UNPACKED_BYTES);
    for index in 0..archive.len() {
        let Some(left) = room else { break };
        room = left
            .checked_sub(io::copy(&mut archive.by_index(index)?.take(left + 1), &mut io::sink())?);
    }
    Ok(room)
}

pub(super) struct Tag<'a> {
    start: BytesStart<'a>,
    /// Where it begins in its file.
    pub(super) at: u64,
    pub(super) is_empty: bool,
}

impl Tag<'_> {
    /// Without its namespace, as are the names of attributes.
    pub(super) fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    pub(super) fn get(&self, key: &str) -> Option<String> {
        let mut attributes = self.start.attributes();
        let found = attributes
            .with_checks(false)
            .flatten()
            .find(|own| own.key.local_name().into_inner() == key);
        found.map(|attribute| attribute.value.into())
    }

    pub(super) fn has_attribute_in(&self, namespace: &str) -> bool {
        self.start.attributes_raw().contains(namespace)
    }

    pub(super) fn number(&self, key: &str) -> Option<u32> {
        self.get(key).map(|text| text.parse().unwrap_or(u32::MAX))
    }

    pub(super) fn is_true(&self, key: &str) -> bool {
        matches!(self.get(key).as_deref(), Some("1" | "true"))
    }
}

/// Visits the opening tags of the file whose path ends so, in any letter case.
pub(super) fn visit_tags(
    archive: &mut Archive,
    path: &str,
    visit: &mut dyn FnMut(&Tag),
) -> io::Result<()> {
    let path = format!("/{}", path.trim_start_matches('/').to_lowercase());
    let own_path = |index| {
        Some(format!("/{}", archive.name_for_index(index)?.ok()?.to_lowercase().replace('\\', "/")))
    };
    let found = (0..archive.len()).filter_map(|index| {
        Some((own_path(index).filter(|own| own.ends_with(&path))?.len(), index))
    });
    let file = archive.by_index(found.min().ok_or(io::ErrorKind::NotFound)?.1)?;
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(file)), Vec::new());
    loop {
        let at = reader.buffer_position();
        match reader.read_event_into(&mut buffer).map_err(io::Error::other)? {
            Event::Eof => return Ok(()),
            Event::Start(start) => visit(&Tag { start, at, is_empty: false }),
            Event::Empty(start) => visit(&Tag { start, at, is_empty: true }),
            Event::Text(text) if text.ends_with('%') => {
                visit(&Tag { start: BytesStart::new(ENDS_IN_PERCENT), at, is_empty: true })
            }
            _ => {}
        }
        buffer.clear();
    }
}
