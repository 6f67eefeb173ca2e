//! The points that no other beats.

/// Whether each is on the front: no other is as low in every cost and lower in one.
pub fn front<const N: usize>(costs: &[[f64; N]]) -> Vec<bool> {
    let mut order = Vec::from_iter(0..costs.len());
    order.sort_by(|&a, &b| costs[a].partial_cmp(&costs[b]).expect("a cost is a number"));
    let (mut best, mut is_on_front) = (Vec::<[f64; N]>::new(), vec![false; costs.len()]);
    // In this order, whatever beats a point comes before it.
    for at in order {
        let own = costs[at];
        if !best.iter().any(|other| *other != own && other.iter().zip(&own).all(|(other, own)| other <= own)) {
            best.push(own);
            is_on_front[at] = true;
        }
    }
    is_on_front
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_trade_or_a_tie_is_on_the_front_and_a_loss_in_one_cost_is_not() {
        let costs = [[2.0, 2.0, 3.0], [2.0, 2.0, 2.0], [1.0, 9.0, 9.0], [3.0, 3.0, 1.0], [2.0, 2.0, 2.0], [9.0; 3]];
        assert_eq!(super::front(&costs), [false, true, true, true, true, false]);
    }
}
