//! A small bar chart of values on both sides of zero.

const MOST_COLUMNS: usize = 64;
/// On each side of the axis. A row shows two steps, by half blocks.
const ROWS: i32 = 4;

/// There is at least one value. Of too many for a column each, a column shows the last of its run.
pub(super) fn draw(values: &[f64]) -> String {
    let runs = values.chunks(values.len().div_ceil(MOST_COLUMNS));
    let columns: Vec<f64> = runs.filter_map(|run| run.last().copied()).collect();
    let top = columns
        .iter()
        .fold(1.0, |top, value| value.abs().max(top))
        .ceil();
    let steps_of = |value: &f64| (value / top * f64::from(2 * ROWS)).round() as i32;
    let steps: Vec<i32> = columns.iter().map(steps_of).collect();

    let line = |row: i32| {
        let label = match row {
            0 => "0".into(),
            _ if row.abs() == ROWS => format!("{:+}", top.copysign(row.into())),
            _ => String::new(),
        };
        let edge = if row == 0 { '┼' } else { '│' };
        let cells: String = steps.iter().map(|&steps| cell(row, steps)).collect();
        format!("{label:>4} {edge}{}", cells.trim_end())
    };
    (-ROWS..=ROWS)
        .rev()
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}

fn cell(row: i32, steps: i32) -> char {
    let reach_into_row = steps * row.signum() - 2 * (row.abs() - 1);
    match reach_into_row {
        _ if row == 0 => '─',
        2.. => '█',
        1 if row > 0 => '▄',
        1 => '▀',
        _ => ' ',
    }
}

#[cfg(test)]
mod tests {
    use super::draw;

    #[test]
    fn bars_rise_and_fall_from_the_axis() {
        let expected = [
            "  +8 │   █",
            "     │   █",
            "     │  ▄█",
            "     │ ▄██",
            "   0 ┼──────",
            "     │    ██",
            "     │     █",
            "     │     ▀",
            "  -8 │",
        ];
        assert_eq!(draw(&[0.0, 1.0, 3.0, 8.0, -2.0, -5.0]), expected.join("\n"));
    }

    #[test]
    fn a_long_game_fits_a_terminal() {
        let widths: Vec<usize> = draw(&[1.0; 1000])
            .lines()
            .map(|line| line.chars().count())
            .collect();
        assert_eq!(widths.iter().max(), Some(&69));
    }
}
