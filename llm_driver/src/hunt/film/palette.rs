//! Makes a screenshot several times smaller, by giving it 256 colours.
//!
//! A window is mostly a few flat colours, which stay exact. The rest are the edges of letters.

use png::{BitDepth, ColorType, Compression, Decoder, Encoder};
use rustc_hash::FxHashMap;

/// More colours than this are a photograph or a gradient, which a palette would spoil.
const MOST_COLOURS: usize = 8192;

type Colour = [u8; 4];

pub(super) fn reduce(png: &[u8]) -> Option<Vec<u8>> {
    let mut reader = Decoder::new(png).read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut bytes).ok().filter(|it| it.color_type == ColorType::Rgba)?;
    let runs: Vec<&[Colour]> = bytes.as_chunks().0.chunk_by(PartialEq::eq).collect();

    let mut counts: FxHashMap<Colour, usize> = FxHashMap::default();
    runs.iter().for_each(|run| *counts.entry(run[0]).or_default() += run.len());
    if counts.len() > MOST_COLOURS {
        return None;
    }

    let mut colours: Vec<Colour> = counts.keys().copied().collect();
    colours.sort_unstable_by_key(|colour| (std::cmp::Reverse(counts[colour]), *colour));
    let palette = &colours[..colours.len().min(256)];
    let nearest = |colour: &Colour| {
        let places = (0..=u8::MAX).zip(palette);
        Some((*colour, places.min_by_key(|(_, entry)| distance(colour, entry))?.0))
    };
    let places: FxHashMap<Colour, u8> = colours.iter().filter_map(nearest).collect();

    let mut pixels = Vec::with_capacity(bytes.len() / 4);
    runs.iter().for_each(|run| pixels.resize(pixels.len() + run.len(), places[&run[0]]));

    let mut reduced = Vec::new();
    let mut encoder = Encoder::new(&mut reduced, frame.width, frame.height);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_filter(png::FilterType::NoFilter);
    encoder.set_compression(Compression::Default);
    encoder
        .set_palette(palette.iter().flat_map(|colour| &colour[..3]).copied().collect::<Vec<_>>());
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).ok()?;
    Some(reduced)
}

fn distance(a: &Colour, b: &Colour) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}
