//! Problems 6 to 10: binary search trees.

#[derive(Debug, Default)]
pub struct Tree(Option<Box<Node>>);

#[derive(Debug)]
struct Node {
    value: f64,
    left: Tree,
    right: Tree,
}

impl Tree {
    pub fn node(value: f64, left: Self, right: Self) -> Self {
        Self(Some(Box::new(Node { value, left, right })))
    }

    /// A search tree of `num` values below `max`. `draw` gives a random number below its argument.
    pub fn random_bst(num: usize, max: u32, mut draw: impl FnMut(u32) -> u32) -> Self {
        let mut tree = Self::default();
        for _ in 0..num {
            tree.insert(draw(max).into());
        }
        tree
    }

    /// An equal value goes to the right.
    pub fn insert(&mut self, value: f64) {
        let mut place = &mut self.0;
        while let Some(node) = place {
            place = if value < node.value { &mut node.left.0 } else { &mut node.right.0 };
        }
        *place = Self::node(value, Self::default(), Self::default()).0;
    }

    pub fn is_bst(&self) -> bool {
        self.lies_within(f64::NEG_INFINITY, f64::INFINITY)
    }

    fn lies_within(&self, low: f64, high: f64) -> bool {
        self.0.as_ref().is_none_or(|node| {
            (low..high).contains(&node.value)
                && node.left.lies_within(low, node.value)
                && node.right.lies_within(node.value, high)
        })
    }

    /// From left to right.
    pub fn values(&self) -> Vec<f64> {
        let mut values = Vec::new();
        self.visit(&mut |value| values.push(value));
        values
    }

    fn visit(&self, each: &mut impl FnMut(f64)) {
        if let Some(node) = &self.0 {
            node.left.visit(each);
            each(node.value);
            node.right.visit(each);
        }
    }

    /// The edges on the longest path down from the root, and -1 for the empty tree.
    pub fn height(&self) -> i64 {
        self.0.as_ref().map_or(-1, |node| 1 + node.left.height().max(node.right.height()))
    }

    /// 0 for a tree as short as can be, up to 1 for a chain. The empty tree has none.
    pub fn balance(&self) -> Option<f64> {
        let nodes = self.values().len();
        let (best, worst) = (f64::from(nodes.checked_ilog2()?), (nodes - 1) as f64);
        Some(if best == worst { 0.0 } else { (self.height() as f64 - best) / (worst - best) })
    }
}
