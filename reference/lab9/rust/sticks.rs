//! Problems 1 to 5: the game of sticks, in which whoever takes the last stick loses.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Player {
    Max,
    Min,
}

#[derive(Debug)]
pub enum GameTree {
    Won(Player),
    Impossible,
    /// The games that follow from taking one, two and three sticks.
    Turn(Player, Box<[GameTree; 3]>),
}

impl GameTree {
    /// Every game that can be played from this many sticks, with Max to move.
    pub fn new(sticks: u32) -> Self {
        Self::build(sticks, Player::Max, Player::Min)
    }

    fn build(sticks: u32, player: Player, other: Player) -> Self {
        if sticks == 0 {
            return Self::Won(player);
        }
        let after = |taken| match sticks.checked_sub(taken) {
            Some(left) => Self::build(left, other, player),
            None => Self::Impossible,
        };
        Self::Turn(player, Box::new([1, 2, 3].map(after)))
    }

    /// 1 if Max wins when both play their best, and -1 if she loses.
    pub fn evaluate(&self) -> Option<i32> {
        let values = self.moves().iter().filter_map(Self::evaluate);
        match self {
            Self::Won(Player::Max) => Some(1),
            Self::Won(Player::Min) => Some(-1),
            Self::Impossible => None,
            Self::Turn(Player::Max, _) => values.max(),
            Self::Turn(Player::Min, _) => values.min(),
        }
    }

    pub fn size(&self) -> usize {
        1 + self.moves().iter().map(Self::size).sum::<usize>()
    }

    fn moves(&self) -> &[Self] {
        match self {
            Self::Turn(_, moves) => &moves[..],
            _ => &[],
        }
    }
}

/// How many sticks Max must take to be sure of winning.
pub fn max_winning_move(sticks: u32) -> Option<usize> {
    let game = GameTree::new(sticks);
    game.moves().iter().position(|next| next.evaluate() == Some(1)).map(|index| index + 1)
}

/// Whether the first player can force a win from 1, 2, ... `n` sticks.
pub fn first_player_wins(n: u32) -> Vec<bool> {
    (1..=n).map(|sticks| GameTree::new(sticks).evaluate() == Some(1)).collect()
}
