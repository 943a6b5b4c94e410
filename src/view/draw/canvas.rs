//! Paints a picture on a canvas.

use super::picture::{BASELINE, FONT, Mark, Pen, Picture, Point, Shape, TextStyle};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d as Context, HtmlCanvasElement};

/// Rasterisers slow down badly on one path of very many overlapping pieces.
const SHAPES_PER_PATH: usize = 64;

/// Replaces the canvas's content. `size` is in CSS pixels, each of `density` real ones.
pub fn paint(
    canvas: &HtmlCanvasElement,
    picture: &Picture,
    size: Point,
    density: f64,
) -> Result<(), JsValue> {
    let width = (size.x * density).round() as u32;
    let height = (size.y * density).round() as u32;
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let context: Context = canvas.get_context("2d")?.ok_or("no 2D canvas")?.unchecked_into();
    context.set_transform(density, 0.0, 0.0, density, 0.0, 0.0)?;
    context.clear_rect(0.0, 0.0, size.x + 1.0, size.y + 1.0);
    context.set_line_join("round");
    let mut current: Option<TextStyle> = None;
    for mark in &picture.marks {
        match mark {
            Mark::Text { text, at, style, .. } => {
                if current.is_none_or(|old| (old.size, old.bold) != (style.size, style.bold)) {
                    let weight = if style.bold { 600 } else { 400 };
                    context.set_font(&format!("{weight} {:.1}px {FONT}", style.size));
                }
                current = Some(*style);
                context.set_text_align(if style.centred { "center" } else { "left" });
                context.set_fill_style_str(&style.colour.to_string());
                context.fill_text(text, at.x, at.y + BASELINE * style.size)?;
            }
            Mark::Shapes { shapes, fill, pen } => {
                fill.inspect(|fill| context.set_fill_style_str(&fill.to_string()));
                pen.map(|pen| take_pen(&context, pen)).transpose()?;
                for shapes in shapes.chunks(SHAPES_PER_PATH) {
                    context.begin_path();
                    for shape in shapes {
                        match *shape {
                            // Plain squares are many, and `fill_rect` is much faster than a path.
                            Shape::Box(centre, half, 0.0) if pen.is_none() => {
                                let corner = centre - half;
                                context.fill_rect(corner.x, corner.y, 2.0 * half.x, 2.0 * half.y);
                            }
                            _ => trace(&context, shape)?,
                        }
                    }
                    fill.inspect(|_| context.fill());
                    pen.inspect(|_| context.stroke());
                }
            }
        }
    }
    Ok(())
}

fn take_pen(context: &Context, pen: Pen) -> Result<(), JsValue> {
    context.set_stroke_style_str(&pen.colour.to_string());
    context.set_line_width(pen.width);
    let dashes: js_sys::Array = pen.dashed.then(|| JsValue::from(pen.dash())).into_iter().collect();
    context.set_line_dash(&dashes)
}

fn trace(context: &Context, shape: &Shape) -> Result<(), JsValue> {
    let path = |points: &[Point]| {
        context.move_to(points[0].x, points[0].y);
        for at in points[1..].iter() {
            context.line_to(at.x, at.y);
        }
    };
    match *shape {
        Shape::Line(a, b) => path(&[a, b]),
        Shape::Lines(ref lines) => lines.iter().for_each(|ends| path(ends)),
        Shape::Path(ref points) => path(points),
        Shape::Polygon(ref points) => {
            path(points);
            context.close_path();
        }
        Shape::Circle(centre, radius) => {
            context.move_to(centre.x + radius, centre.y);
            context.arc(centre.x, centre.y, radius, 0.0, std::f64::consts::TAU)?;
        }
        Shape::Box(centre, half, radius) => {
            let corner = centre - half;
            context.round_rect_with_f64(corner.x, corner.y, 2.0 * half.x, 2.0 * half.y, radius)?;
        }
    }
    Ok(())
}
