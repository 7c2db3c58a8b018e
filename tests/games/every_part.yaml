# A game with every part of the language at once.
name: game_c
title: Test game C

dealer: {cards: 4, qualifies_with: pair of fours}

wagers:
  ante: {placed: required, pays: 1 to 1, if_dealer_does_not_qualify: push}
  call: {placed: by_decision, pays: 1 to 2}
  kept:
    placed: required
    judged_on: kept_cards
    paytable: {pair: 3 to 2, flush: 2, straight: 2, three_of_a_kind: 2, straight_flush: 2}

decisions:
  call: {bet: 1}
  swap: {bet: 1, swap: true}
  double: {bet: 2, swap: true, needs: ace high}

rounding: {wins: down, to: 0.50}
