"""How each of the deck's events changes what is known of the deck. Nothing here refuses."""

from msgspec.structs import replace

from service.games.cards import Card
from service.games.custody import events
from service.games.custody.state import Cards, Custody, DeckRepair, Hold


def _with_face(cards: Cards, position: int, card: Card) -> Cards:
    return (*cards[: position - 1], card, *cards[position:])


def _repaired(custody: Custody, repair: events.ReadingRepaired) -> Custody:
    if not repair.renumbers:
        return replace(
            custody, repairs=(*custody.repairs, DeckRepair(repair.kind, repair.position, repair.replaced_by))
        )
    gone = repair.position
    reads = custody.reads[: gone - 1] + custody.reads[gone:]
    repairs = tuple(
        each._replace(position=each.position - 1) if each.position > gone else each for each in custody.repairs
    )
    return replace(custody, reads=reads, repairs=repairs, doubted=True)


def _held(custody: Custody, held: events.TableHeld) -> Custody:
    hold = Hold(held.code, held.message, held.needs_supervisor, held.position)
    if held.keeps_readings:
        return replace(custody, hold=hold, doubted=True)
    disputed = (*custody.disputed, *held.cards)
    return replace(custody, hold=hold, holds=(*custody.holds, hold.code), stub=None, disputed=disputed)


def apply(custody: Custody, event: events.DeckEvent) -> Custody:
    match event:
        case events.CardLeftShoe():
            return replace(custody, reads=(*custody.reads, event.card))
        case events.FaceNamed():
            return replace(custody, reads=_with_face(custody.reads, event.position, event.card))
        case events.CountDoubted():
            return replace(custody, doubted=True)
        case events.ShoeAwaited():
            return replace(custody, first_card_due_ms=event.due_ms)
        case events.ShoeSilent():
            return replace(custody, shoe_silent=True)
        case events.ReadingRepaired():
            return _repaired(custody, event)
        case events.TableHeld():
            return _held(custody, event)
        case events.PlayResumed():
            return replace(custody, hold=None, set_aside=custody.set_aside or event.by_hand)
        case events.WentByHand() if custody.dealt:
            return replace(custody, set_aside=True)
        case events.WentByHand():
            return replace(custody, set_aside=True, next_order=(), next_order_doubted=False)
        case events.CardOutOfTurn():
            return replace(custody, strays=(*custody.strays, event.card))
        case events.SealedFaceNamed() if custody.stub is None:
            return replace(custody, strays=_with_face(custody.strays, event.position, event.card))
        case events.SealedFaceNamed():
            return replace(custody, stub=_with_face(custody.stub or (), event.position, event.card))
        case events.CardsTaken():
            return replace(custody, reads=(*event.cards, *custody.reads), doubted=True, strays=())
        case events.CardsDropped():
            return replace(custody, strays=())
        case events.DeckShuffled():
            return replace(custody, next_order=event.order, next_order_doubted=event.doubted)
        case events.OrderAdopted():
            return replace(custody, order=event.order, next_order=())
        case events.OrderDoubted():
            return replace(custody, next_order_doubted=True)
        case events.StubCountStarted():
            return replace(custody, stub=(), strays=())
        case events.StubCardRead():
            return replace(custody, stub=(*(custody.stub or ()), event.card))
        case events.StubCountCancelled():  # they may have been a deal, which can still be taken in
            return replace(custody, stub=None, strays=custody.stub or ())
        case events.StubCounted():
            uncounted = 0 if event.complete else custody.uncounted
            return replace(custody, stub=None, counted_stub=event.cards, disputed=(), uncounted=uncounted)
    raise ValueError(f"the deck has no event {event.type!r}")
