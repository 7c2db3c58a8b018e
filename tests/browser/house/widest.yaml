# As many wagers, bonuses and decisions as a game file may have, with long names.
name: widest
title: The Widest Game That There Can Be

dealer: {cards: 4, qualifies_with: pair}

wagers:
  ante: {placed: required, pays: 1 to 1, if_dealer_does_not_qualify: push}
  play: {placed: by_decision, pays: 1 to 1}
  pair_or_better: {placed: required, judged_on: first_three, paytable: {pair: 1, flush: 3, straight: 5, three_of_a_kind: 9, straight_flush: 9}}
  colour_match: {placed: optional, paytable: {flush: 3, straight: 3, three_of_a_kind: 3, straight_flush: 3}}
  three_of_them: {placed: optional, paytable: {three_of_a_kind: 30, straight_flush: 30}}
  royal_progressive: {placed: optional, paytable: {mini_royal: 1000}}

bonuses:
  ante_bonus: {on: ante, paytable: {straight: 1, three_of_a_kind: 2, straight_flush: 3}}
  play_bonus: {on: play, paytable: {straight: 1, three_of_a_kind: 2, straight_flush: 3}}
  winning_straight: {on: play, paid: on_a_win, paytable: {straight: 1, three_of_a_kind: 2, straight_flush: 3}}

decisions:
  stand: {bet: 1}
  draw: {bet: 1, swap: true}
  double_and_draw: {bet: 2, swap: true}
  raise_2: {bet: 2, needs: pair}
  raise_3: {bet: 3, needs: flush}
