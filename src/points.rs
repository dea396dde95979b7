//! Points as a whole number of hundredths, so that sums are exact. A fraction appears only where
//! points are read or written.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt::{self, Display};
use std::iter::Sum;
use std::ops::{Add, Sub};
use std::str::FromStr;

/// Far above any real assignment, and small enough that no sum can overflow.
const LARGEST: f64 = 1e6;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i64);

impl Points {
    pub const ZERO: Self = Self(0);

    pub const fn from_hundredths(hundredths: i64) -> Self {
        Self(hundredths)
    }

    pub const fn hundredths(self) -> i64 {
        self.0
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl TryFrom<f64> for Points {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if !(0.0..=LARGEST).contains(&number) {
            return Err(format!("points must be from 0 to {LARGEST}, not {number}"));
        }
        let hundredths = number * 100.0;
        // Two decimals are seldom exact in binary: 0.07 * 100 is 7.000000000000001.
        if (hundredths - hundredths.round()).abs() > 1e-6 {
            return Err(format!("points have at most two decimals, and {number} has more"));
        }
        Ok(Self(hundredths.round() as i64))
    }
}

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse::<f64>() {
            Ok(number) => Self::try_from(number),
            Err(_) => Err(format!("`{text}` is not a number such as 2 or 1.5")),
        }
    }
}

impl Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_f64().to_string())
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        items.fold(Self::ZERO, Add::add)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Whole points are stored as `5`, not `5.0`.
        if self.0 % 100 == 0 {
            serializer.serialize_i64(self.0 / 100)
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        Self::try_from(number).map_err(de::Error::custom)
    }
}

/// Points gained or, below zero, lost. It displays with its sign.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct PointChange(pub Points);

impl TryFrom<f64> for PointChange {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let size = Points::try_from(number.abs())?;
        Ok(Self(if number < 0.0 { Points::ZERO - size } else { size }))
    }
}

impl FromStr for PointChange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // The pages print a true minus sign, which people paste back.
        match text.trim().replace('\u{2212}', "-").parse::<f64>() {
            Ok(number) => Self::try_from(number),
            Err(_) => Err(format!("`{text}` is not a number such as -1 or 0.5")),
        }
    }
}

impl Display for PointChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", if self.0 > Points::ZERO { "+" } else { "" }, self.0))
    }
}

impl Sum for PointChange {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
        Self(items.map(|change| change.0).sum())
    }
}

impl<'de> Deserialize<'de> for PointChange {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from(f64::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
