# This game is proprietary. A casino needs its owner's licence to offer it.
name: three_card_poker

dealer:
  cards: 3
  qualifies_with: queen high

wagers:
  ante:
    placed: required
    pays: 1 to 1
    if_dealer_does_not_qualify: win
  play:
    placed: by_decision
    pays: 1 to 1
    if_dealer_does_not_qualify: push
  pair_plus:
    placed: optional
    paytable:
      pair: 1
      flush: 3
      straight: 6
      three_of_a_kind: 30
      straight_flush: 40

bonuses:
  ante_bonus:
    on: ante
    paytable:
      straight: 1
      three_of_a_kind: 4
      straight_flush: 5

decisions:                  # besides folding, which loses every wager
  play: {bet: 1}
