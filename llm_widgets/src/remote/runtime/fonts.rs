//! The fonts of a driven app.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::OnceLock;

use iced_widget::graphics::text::cosmic_text::{FontSystem, fontdb};
use iced_widget::graphics::text::font_system;
use ttf_parser::{Face, Tag};

use super::settings::Settings;

const FAMILY: &str = "Fira Sans";

/// How many times wider letters are drawn, if that was asked for.
static STRETCH: OnceLock<f32> = OnceLock::new();

/// Makes text take the same room on every machine. The default font is the bundled one, and a
/// headless app has no others but its own and those in its home.
pub(crate) fn prepare(settings: &Settings) {
    #[cfg(target_os = "linux")]
    if !settings.has_system_fonts {
        start_without_installed();
    }
    let Ok(mut system) = font_system().write() else {
        return;
    };
    if !settings.has_system_fonts {
        let raw = system.raw();
        *raw = FontSystem::new_with_locale_and_db(
            raw.locale().to_owned(),
            without_installed(raw.db()),
        );
    }
    let fonts = system.raw().db_mut();
    let is_bundled = |face: &fontdb::FaceInfo| matches!(face.source, fontdb::Source::Binary(_));
    fonts.set_sans_serif_family(FAMILY);

    // With none installed, these would fall to whichever font came first, even one of icons.
    if fonts.faces().all(is_bundled) {
        fonts.set_monospace_family(FAMILY);
        fonts.set_serif_family(FAMILY);
    }

    let Some(&factor) = settings.stretch.map(|factor| STRETCH.get_or_init(|| factor)) else {
        return;
    };
    for id in fonts.faces().filter(|face| is_ours(face)).map(|face| face.id).collect::<Vec<_>>() {
        if let Some(font) = fonts.with_face_data(id, |font, _| stretched(font, factor)).flatten() {
            fonts.remove_face(id);
            fonts.load_font_data(font);
        }
    }
}

/// Starts iced's font system, if it can, without opening each installed font. That would take most
/// of a launch. The app itself still finds those fonts afterwards.
#[cfg(target_os = "linux")]
fn start_without_installed() -> Option<()> {
    use std::{env, fs, path::Path};

    const VARIABLE: &str = "FONTCONFIG_FILE";
    const CONFIG: &str =
        r#"<fontconfig><dir prefix="xdg">fonts</dir><dir>~/.fonts</dir></fontconfig>"#;

    let config = Path::new(&env::var_os(llm_schema::environment::DESKTOP)?).join("fonts.conf");
    if fs::read_dir("/proc/self/task").ok()?.count() > 1 || env::var_os(VARIABLE).is_some() {
        return None;
    }
    fs::write(&config, CONFIG).ok()?;

    // SAFETY: The process has no other thread that could read its environment.
    #[expect(unsafe_code, reason = "iced's font system takes no options but this variable")]
    unsafe {
        env::set_var(VARIABLE, config);
        font_system();
        env::remove_var(VARIABLE);
    }
    Some(())
}

/// The bundled fonts and those in the home. Ours comes first, since text in a family that is missing
/// is set in the first font, even if that has only icons.
fn without_installed(all: &fontdb::Database) -> fontdb::Database {
    let home = std::env::home_dir().unwrap_or_default();
    let is_kept = |face: &&fontdb::FaceInfo| match &face.source {
        fontdb::Source::File(path) | fontdb::Source::SharedFile(path, _) => path.starts_with(&home),
        fontdb::Source::Binary(_) => true,
    };
    let mut faces: Vec<_> = all.faces().filter(is_kept).collect();
    faces.sort_by_key(|face| !is_ours(face));

    let mut fonts = fontdb::Database::new();
    for face in faces {
        fonts.push_face_info(face.clone());
    }
    fonts
}

fn is_ours(face: &fontdb::FaceInfo) -> bool {
    face.families.iter().any(|(name, _)| name == FAMILY)
}

/// Loads one of the app's own fonts.
pub(crate) fn load(font: Cow<'static, [u8]>) {
    let wider = STRETCH.get().and_then(|&factor| stretched(&font, factor));

    if let Ok(mut fonts) = font_system().write() {
        fonts.load_font(wider.map_or(font, Cow::Owned));
    }
}

/// `font` with more room after each letter. Words then take the room of their translations in any
/// widget, while they read the same and so still pass their checks. Digits and icons stay as they are.
fn stretched(font: &[u8], factor: f32) -> Option<Vec<u8>> {
    let face = Face::parse(font, 0).ok()?;
    let mut tables = face.raw_face().table_records.into_iter();
    let metrics = tables.find(|table| table.tag == Tag::from_bytes(b"hmtx"))?.offset as usize;

    let letters = ('A'..'\u{530}').filter(|c| c.is_alphabetic());
    let glyphs: BTreeSet<u16> = letters.filter_map(|c| Some(face.glyph_index(c)?.0)).collect();

    // The table starts with an advance and a bearing for each glyph, of two bytes each.
    let mut font = font.to_vec();
    for &glyph in glyphs.range(..face.tables().hhea.number_of_metrics) {
        let advance = font.get_mut(metrics + 4 * usize::from(glyph)..)?.first_chunk_mut()?;
        *advance = ((f32::from(u16::from_be_bytes(*advance)) * factor) as u16).to_be_bytes();
    }
    Some(font)
}
