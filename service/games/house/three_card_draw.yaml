# Score Gaming owns this game. A casino needs its licence to offer it.
name: three_card_draw
title: Three Card Draw Poker

dealer: {cards: 4}          # and plays the best three

wagers:
  ante:
    placed: required
    pays: 1 to 1
  play:
    title: In To Win/Draw
    placed: by_decision
    pays: 1 to 1
  first3:
    title: First 3 Bonus
    label: First 3
    placed: optional
    judged_on: first_three
    paytable:
      pair: 1
      flush: 3
      straight: 6
      three_of_a_kind: 30
      straight_flush: 60
      mini_royal: 100

bonuses:
  bonus:
    title: In To Win/Draw bonus
    on: play
    paytable:
      straight: 1
      three_of_a_kind: 5
      straight_flush: 10
      mini_royal: 20

decisions:                  # besides folding, which loses every wager
  stand: {bet: 1}
  draw: {bet: 1, swap: true}
