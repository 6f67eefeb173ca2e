//! The three plots, as SVG. They hold no text of the user's: the page has their legends.

use std::ops::Range;

use plotters::prelude::*;

use crate::Table;
use crate::report::Simulated;
use crate::table::Row;

const SIZE: (u32, u32) = (760, 420);

/// The room that a point's number needs, in pixels. A point that is nearer to a numbered one gets none.
const NUMBER_ROOM: (i32, i32) = (24, 13);

/// Okabe and Ito's colours, which stay distinct to colour-blind eyes, without their yellow.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

type Xy = (f64, f64);

pub struct Plot {
    pub title: &'static str,
    pub caption: &'static str,
    x_title: &'static str,
    y_title: &'static str,
    /// The y axis is linear, from 0 to 100. Otherwise it is logarithmic, as the x axis always is.
    is_percentage: bool,
    /// Whether a line joins the points of a series.
    is_joined: bool,
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    pub colour: RGBColor,
    /// Its dots are rings, since an earlier series has its colour.
    pub is_hollow: bool,
    /// Each with the number of its row, from left to right.
    points: Vec<(Xy, usize)>,
    /// A roof's slope and height.
    roof: Option<Xy>,
}

impl Table {
    pub(crate) fn plots(&self) -> [Plot; 3] {
        [self.utilisation(), self.roofline(), self.cycles_against_area()]
    }

    fn utilisation(&self) -> Plot {
        let has_one_family = self.rows.iter().all(|row| row.point.family == self.rows[0].point.family);
        let name = |Row { point, .. }: &Row| {
            if has_one_family { point.config.clone() } else { format!("{}: {}", point.config, point.family) }
        };
        Plot {
            title: "Utilisation by size",
            caption: "The share of the arrays' multiply-adds that do useful work, over the kernel's cycles.",
            x_title: "multiply-adds",
            y_title: "utilisation (%)",
            is_percentage: true,
            is_joined: true,
            series: self.series(name, |_, run| (run.macs as f64, 100.0 * run.utilization), |_| None),
        }
    }

    fn roofline(&self) -> Plot {
        let place = |_: &Row, run: &Simulated| {
            (run.macs as f64 / run.dram_bytes() as f64, run.macs as f64 / run.kernel_cycles as f64)
        };
        let roof = |run: &Simulated| Some((run.config.dram_bytes_per_cycle.into(), run.elements().into()));
        Plot {
            title: "Roofline",
            caption: "Each configuration's roof slopes at the bandwidth of main memory, and is flat at its number of \
                      processing elements. A run that moves no byte of DRAM is left out.",
            x_title: "multiply-adds per byte of DRAM",
            y_title: "multiply-adds per cycle",
            is_percentage: false,
            is_joined: false,
            series: self.series(|row| row.point.config.clone(), place, roof),
        }
    }

    fn cycles_against_area(&self) -> Plot {
        let has_luts = self.rows.iter().any(|row| row.area.luts.is_some());
        let place = |row: &Row, run: &Simulated| {
            let luts = row.area.luts.unwrap_or(0) * u64::from(run.config.clusters);
            (if has_luts { luts as f64 } else { run.elements().into() }, run.kernel_cycles as f64)
        };
        Plot {
            title: "Cycles against area",
            caption: match has_luts {
                true => "Area is the LUTs of every cluster's matrix unit. The cores are not synthesised.",
                false => "Nothing was synthesised, so the number of processing elements stands for area.",
            },
            x_title: if has_luts { "LUTs" } else { "processing elements" },
            y_title: "kernel cycles",
            is_percentage: false,
            is_joined: false,
            series: self.series(|row| row.point.workload.clone(), place, |_| None),
        }
    }

    /// The runs that succeeded and have a place on logarithmic axes, grouped by `name`.
    fn series(
        &self,
        name: impl Fn(&Row) -> String,
        place: impl Fn(&Row, &Simulated) -> Xy,
        roof: impl Fn(&Simulated) -> Option<Xy>,
    ) -> Vec<Series> {
        let mut all: Vec<Series> = Vec::new();
        for (row, run) in self.rows.iter().filter_map(|row| Some((row, row.run.as_ref()?))) {
            let (name, (x, y), roof) = (name(row), place(row, run), roof(run));
            if !(x.is_normal() && y.is_normal()) {
                continue;
            }
            let at = all.iter().rposition(|it| it.name == name && it.roof == roof).unwrap_or_else(|| {
                let (colour, is_hollow) = (COLOURS[all.len() % COLOURS.len()], all.len() / COLOURS.len() % 2 == 1);
                all.push(Series { name, colour, is_hollow, points: Vec::new(), roof });
                all.len() - 1
            });
            all[at].points.push(((x, y), row.number));
        }
        all.iter_mut().for_each(|series| series.points.sort_by(|a, b| a.0.0.total_cmp(&b.0.0)));
        all
    }
}

impl Plot {
    /// It must have a series.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&SVGBackend::with_string(&mut svg, SIZE).into_drawing_area()).expect("a string takes any drawing");
        svg
    }

    fn draw(&self, area: &DrawingArea<SVGBackend, plotters::coord::Shift>) -> Result<(), Box<dyn std::error::Error>> {
        let ridges = self.series.iter().filter_map(|it| it.roof).map(|(slope, height)| (height / slope, height));
        let all: Vec<_> = self.series.iter().flat_map(|it| &it.points).map(|it| it.0).chain(ridges).collect();
        let (xs, ys) = (around(all.iter().map(|it| it.0)), around(all.iter().map(|it| it.1)));
        let mut builder = ChartBuilder::on(area);
        builder.margin(16).x_label_area_size(44).y_label_area_size(64);
        if self.is_percentage {
            self.fill(builder.build_cartesian_2d(xs.clone().log_scale(), 0.0..105.0)?, &xs, 0.0)?;
        } else {
            self.fill(builder.build_cartesian_2d(xs.clone().log_scale(), ys.clone().log_scale())?, &xs, ys.start)?;
        }
        Ok(area.present()?)
    }

    fn fill<'a, Y>(
        &self,
        mut chart: ChartContext<'a, SVGBackend<'a>, Cartesian2d<LogCoord<f64>, Y>>,
        xs: &Range<f64>,
        floor: f64,
    ) -> Result<(), Box<dyn std::error::Error>>
    where
        Y: Ranged<ValueType = f64> + plotters::coord::ranged1d::ValueFormatter<f64>,
    {
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(self.x_title).y_desc(self.y_title).x_label_formatter(&short).y_label_formatter(&short);
        mesh.label_style(("sans-serif", 15)).light_line_style(TRANSPARENT).bold_line_style(BLACK.mix(0.1)).draw()?;

        let mut numbered: Vec<(i32, i32)> = Vec::new();
        for Series { colour, is_hollow, points, roof, .. } in &self.series {
            if let Some((slope, height)) = *roof {
                let left = xs.start.max(floor / slope);
                let corners = [(left, slope * left), (height / slope, height), (xs.end, height)];
                chart.draw_series(LineSeries::new(corners, colour.mix(0.5).stroke_width(2)))?;
            }
            if self.is_joined {
                chart.draw_series(LineSeries::new(points.iter().map(|it| it.0), colour.stroke_width(2)))?;
            }
            let dot = if *is_hollow { colour.stroke_width(2) } else { colour.filled() };
            chart.draw_series(points.iter().map(|it| Circle::new(it.0, 4, dot)))?;
            let font = ("sans-serif", 13).into_font().color(colour);
            for &(place, number) in points {
                let (x, y) = chart.backend_coord(&place);
                if numbered.iter().all(|it| (it.0 - x).abs() >= NUMBER_ROOM.0 || (it.1 - y).abs() >= NUMBER_ROOM.1) {
                    numbered.push((x, y));
                    chart
                        .draw_series([EmptyElement::at(place) + Text::new(number.to_string(), (5, 4), font.clone())])?;
                }
            }
        }
        Ok(())
    }
}

/// A range for a logarithmic axis, with room around `values`.
fn around(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (least, most) = values.fold((f64::MAX, 0.0_f64), |(least, most), it| (least.min(it), most.max(it)));
    10_f64.powf((least / 1.2).log10().floor())..10_f64.powf((most * 1.2).log10().ceil())
}

/// Such as `0.5`, `20` or `300 M`.
fn short(value: &f64) -> String {
    let prefixes = [(1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (unit, prefix) = prefixes.into_iter().find(|it| *value >= 0.999 * it.0).unwrap_or((1.0, ""));
    format!("{}{prefix}", (value / unit) as f32)
}
