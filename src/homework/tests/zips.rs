//! Zips and workbooks for tests.

pub use crate::scenario::files::archive::write as zip;
use crate::text::escaped;

/// A zip whose directory claims `bytes` as the size of each file.
pub fn zip_claiming(files: &[(&str, &[u8])], bytes: u32) -> Vec<u8> {
    const SIZE_IN_RECORD: usize = 24;
    let mut zip = zip(files);
    let records = Vec::from_iter((0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02")));
    for at in records {
        zip[at + SIZE_IN_RECORD..][..4].copy_from_slice(&bytes.to_le_bytes());
    }
    zip
}

/// An .xlsx file. Each tab has a name and the XML inside its `sheetData`.
pub fn workbook_of_xml(tabs: &[(&str, String)], shared: &str) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut sheets = String::new();
    let mut targets = String::new();
    let mut parts = Vec::new();
    for (at, (name, cells)) in tabs.iter().enumerate() {
        sheets += &format!(r#"<sheet name="{name}" sheetId="{at}" r:id="r{at}"/>"#);
        targets += &format!(
            r#"<Relationship Id="r{at}" Type="{TYPES}/worksheet" Target="worksheets/{at}.xml"/>"#
        );
        parts.push((
            format!("xl/worksheets/{at}.xml"),
            format!("<worksheet><sheetData>{cells}</sheetData></worksheet>"),
        ));
    }
    let main =
        format!(r#"<Relationship Id="r" Type="{TYPES}/officeDocument" Target="xl/workbook.xml"/>"#);
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{main}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{TYPES}"><sheets>{sheets}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{targets}</Relationships>")),
        ("xl/sharedStrings.xml".into(), format!("<sst>{shared}</sst>")),
    ]);
    zip(&Vec::from_iter(parts.iter().map(|(name, xml)| (&name[..], xml.as_bytes()))))
}

/// An .xlsx file. Each tab has a name, and lines with commas between their cells.
pub fn workbook(tabs: &[(&str, &str)]) -> Vec<u8> {
    let cell = |text: &str| match text.parse::<u32>() {
        Ok(number) => format!("<c><v>{number}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{}</t></is></c>"#, escaped(text)),
    };
    let row = |line: &str| format!("<row>{}</row>", String::from_iter(line.split(',').map(cell)));
    workbook_of_xml(
        &Vec::from_iter(tabs.iter().map(|&(name, text)| (name, text.lines().map(row).collect()))),
        "",
    )
}

/// An .ods file with one tab, which has this XML inside it.
pub fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><table:table table:name="a">{rows}</table:table></office:document-content>"#
    );
    zip(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest></manifest:manifest>"),
        ("content.xml", content.as_bytes()),
    ])
}
