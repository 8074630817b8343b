//! The figures as Markdown tables and as a chart.

use crate::contenders::{Contender, Measure, Mode, Way};

/// One interface against one peer on one workload: mean time and size, and the greatest peak of memory.
pub struct Row {
    workload: String,
    interface: &'static str,
    peer: &'static str,
    is_warm: bool,
    mode: Mode,
    count: usize,
    sides: [Measure; 2],
}

impl Row {
    pub fn new(workload: &str, ours: &Contender, peer: &Contender, mode: Mode, pairs: &[(Measure, Measure)]) -> Row {
        let side = |pick: fn(&(Measure, Measure)) -> Measure| Measure {
            microseconds: pairs.iter().map(|pair| pick(pair).microseconds).sum::<f64>() / pairs.len() as f64,
            peak_bytes: pairs.iter().map(|pair| pick(pair).peak_bytes).max().unwrap_or(0),
            output_bytes: pairs.iter().map(|pair| pick(pair).output_bytes).sum::<u64>() / pairs.len() as u64,
        };
        let (is_warm, sides) = (matches!(ours.way, Way::Warm(_)), [side(|pair| pair.0), side(|pair| pair.1)]);
        Row {
            workload: workload.to_owned(),
            interface: ours.name,
            peer: peer.name,
            is_warm,
            mode,
            count: pairs.len(),
            sides,
        }
    }

    fn speed_up(&self) -> f64 {
        self.sides[1].microseconds / self.sides[0].microseconds
    }
}

const HEAD: &str = "| Shaders | Interface | Peer | Output | Speed-up | Time, µs | Peak memory, MB | Size, bytes |
|---|---|---|---|--:|--:|--:|--:|";

pub fn tables(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let Row { workload, interface, peer, count, .. } = row;
        let both = |figure: fn(&Measure) -> String| row.sides.each_ref().map(figure).join(" / ");
        let time = both(|side| format!("{:.0}", side.microseconds));
        let (memory, size) =
            (both(|side| format!("{:.1}", side.peak_bytes as f64 / 1e6)), both(|side| side.output_bytes.to_string()));
        format!(
            "| {workload} ({count}) | {interface} | {peer} | {} | {:.1}x | {time} | {memory} | {size} |\n",
            row.mode.name(),
            row.speed_up()
        )
    };
    let table = |(title, is_warm): (&str, bool)| {
        format!(
            "\n### {title}\n\n{HEAD}\n{}",
            rows.iter().filter(|row| row.is_warm == is_warm).map(line).collect::<String>()
        )
    };
    format!("Pairs of figures are halfshade / peer.\n{}", [("Cold", false), ("Warm", true)].map(table).concat())
}

/// Bars of the speed-ups on a logarithmic scale, cold ones first.
pub fn chart(rows: &[Row]) -> String {
    const LEFT: f64 = 330.0;
    const DECADE: f64 = 150.0;
    let mut shown: Vec<&Row> = rows
        .iter()
        .filter(|row| row.mode != Mode::Debug && (row.interface != "Rust API" || row.peer == "naga"))
        .collect();
    shown.sort_by_key(|row| row.is_warm);
    let height = 40 + 18 * shown.len();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 840 {height}' font-family='sans-serif' font-size='12'>\n<rect width='840' height='{height}' fill='white'/>\n"
    );
    for decade in 0..4 {
        let x = LEFT + DECADE * f64::from(decade);
        svg += &format!(
            "<path d='M{x} 22V{height}' stroke='#ccc'/><text x='{x}' y='16' text-anchor='middle'>{}x</text>\n",
            10_u32.pow(decade)
        );
    }
    for (index, row) in shown.iter().enumerate() {
        let (y, width) = (28 + 18 * index, (DECADE * row.speed_up().log10()).max(1.0));
        let (start, colour) = if row.is_warm { ("warm", "#d9822b") } else { ("cold", "#3572a5") };
        let label = format!("{start}: {}, {}, against {}", row.workload, row.mode.name(), row.peer)
            .replace('&', "&amp;")
            .replace('<', "&lt;");
        svg += &format!("<text x='{}' y='{}' text-anchor='end'>{label}</text>", LEFT - 6.0, y + 11);
        svg += &format!("<rect x='{LEFT}' y='{y}' width='{width:.0}' height='14' fill='{colour}'/>");
        svg += &format!("<text x='{:.0}' y='{}'>{:.1}x</text>\n", LEFT + width + 4.0, y + 11, row.speed_up());
    }
    svg + "</svg>\n"
}
