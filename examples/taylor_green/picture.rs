//! Draws a signed field.

use std::fs::File;
use std::path::Path;

const CLOCKWISE: [f32; 3] = [33.0, 102.0, 172.0];
const STILL: [f32; 3] = [247.0, 247.0, 247.0];
const ANTICLOCKWISE: [f32; 3] = [178.0, 24.0, 43.0];

/// The shades of each colour. Their borders are the field's contours.
const BANDS: f32 = 8.0;

/// Saves a square of vorticities, whose first row is the lowest, as a PNG file.
pub fn save(path: &Path, vorticity: &[f32], size: usize) -> anyhow::Result<()> {
    let peak = vorticity.iter().fold(0.0, |peak, value| value.abs().max(peak));
    let from_the_top = vorticity.chunks(size).rev().flatten();
    let pixels: Vec<u8> = from_the_top.flat_map(|value| colour(value / peak)).collect();

    let mut encoder = png::Encoder::new(File::create(path)?, size as u32, size as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}

fn colour(value: f32) -> [u8; 3] {
    let full = if value < 0.0 { CLOCKWISE } else { ANTICLOCKWISE };
    let strength = (value.abs() * BANDS).round() / BANDS;
    [0, 1, 2].map(|i| (STILL[i] + strength * (full[i] - STILL[i])) as u8)
}
