//! The colours of every picture. Each reaches 4.5:1 against its paper, and `line` 3:1.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Colour(pub u32);

impl Colour {
    pub fn rgb(self) -> [u8; 3] {
        let [_, r, g, b] = self.0.to_be_bytes();
        [r, g, b]
    }

    /// This colour at `strength`, on `paper`.
    pub fn faded(self, paper: Self, strength: f64) -> Self {
        let ink = self.rgb();
        let paper = paper.rgb();
        let mix = |at: usize| {
            (f64::from(paper[at]) + (f64::from(ink[at]) - f64::from(paper[at])) * strength) as u8
        };
        Self(u32::from_be_bytes([0, mix(0), mix(1), mix(2)]))
    }
}

impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Palette {
    pub paper: Colour,
    pub ink: Colour,
    pub muted: Colour,
    pub line: Colour,
    pub blue: Colour,
    pub orange: Colour,
    pub green: Colour,
    pub purple: Colour,
    pub red: Colour,
    pub teal: Colour,
}

/// The leader's colour, and the ink on it, in either theme.
pub const GOLD: Colour = Colour(0xf5c044);
pub const ON_GOLD: Colour = Colour(0x231a00);

pub const LIGHT: Palette = Palette {
    paper: Colour(0xffffff),
    ink: Colour(0x1c2230),
    muted: Colour(0x596173),
    line: Colour(0x8b92a1),
    blue: Colour(0x1f5fbf),
    orange: Colour(0xb4560a),
    green: Colour(0x19764b),
    purple: Colour(0x7b3fb3),
    red: Colour(0xc22f28),
    teal: Colour(0x0b7285),
};

pub const DARK: Palette = Palette {
    paper: Colour(0x1a1e26),
    ink: Colour(0xe8eaf0),
    muted: Colour(0xa5adbc),
    line: Colour(0x6b7589),
    blue: Colour(0x82b4ff),
    orange: Colour(0xf5a35c),
    green: Colour(0x62cf9a),
    purple: Colour(0xc7a0f5),
    red: Colour(0xff8a80),
    teal: Colour(0x5fd0e0),
};

impl Palette {
    pub fn of(dark: bool) -> &'static Self {
        if dark { &DARK } else { &LIGHT }
    }

    /// A colour for the `index`th of several like things.
    pub fn series(&self, index: usize) -> Colour {
        [self.blue, self.orange, self.green, self.purple, self.teal, self.muted][index % 6]
    }

    /// The best case, the mean and the worst case each have one colour, in every chart.
    pub fn best(&self) -> Colour {
        self.green
    }

    pub fn mean(&self) -> Colour {
        self.blue
    }

    pub fn worst(&self) -> Colour {
        self.red
    }

    /// A colour for the `index`th series of a chart, which is never that of the best or the worst.
    pub fn rival(&self, index: usize) -> Colour {
        [self.blue, self.orange, self.purple, self.teal, self.muted][index % 5]
    }

    pub fn tint(&self, colour: Colour, strength: f64) -> Colour {
        colour.faded(self.paper, strength)
    }
}
