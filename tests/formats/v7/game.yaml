name: game_a
title: Test game A

dealer:
  qualifies_with: queen high

wagers:
  ante:
    placed: required
    pays: 1 to 1
    if_dealer_does_not_qualify: push
  blind:
    placed: equal_to_ante
    paid: on_a_win
    paytable: {flush: 1, straight: 4, three_of_a_kind: 8, straight_flush: 10, mini_royal: 100}
  raise:
    placed: by_decision
    pays: 1 to 1

decisions:
  raise: {bet: 1}
  raise_2: {bet: 2, needs: pair}
  raise_3: {bet: 3, needs: pair}
