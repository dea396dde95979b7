//! Finds who wins Toads and Frogs with perfect play. Toads go right and frogs go left.

use std::io::{self, Write};

pub fn get_winner(board: &mut [char], current_player: char) -> char {
    let opponent = if current_player == 'T' { 'F' } else { 'T' };
    let mut positions = (0..board.len()).filter_map(|at| after_move(board, at, current_player));
    if positions.any(|mut next| get_winner(&mut next, opponent) == current_player) {
        current_player
    } else {
        opponent
    }
}

/// The board after the player's move whose leftmost square is `at`, if there is such a move.
fn after_move(board: &[char], at: usize, player: char) -> Option<Vec<char>> {
    let distance = match (player, &board[at..]) {
        ('T', ['T', '-', ..]) | ('F', ['-', 'F', ..]) => 1,
        ('T', ['T', 'F', '-', ..]) | ('F', ['-', 'T', 'F', ..]) => 2,
        _ => return None,
    };
    let mut next = board.to_vec();
    next.swap(at, at + distance);
    Some(next)
}

fn ask(prompt: &str) -> io::Result<Vec<char>> {
    print!("{prompt}");
    io::stdout().flush()?;
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(line.trim().chars().collect())
}

fn main() -> io::Result<()> {
    let mut board = ask("Board position (using TF-)? ")?;
    let player = ask("Current player (T/F)? ")?;
    let player = *player.first().ok_or(io::ErrorKind::InvalidInput)?;
    println!("Winner: {}", get_winner(&mut board, player));
    Ok(())
}
