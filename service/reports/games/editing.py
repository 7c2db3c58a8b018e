"""What the odds page asks of a game file as it is edited. It is answered in a process of its own."""

from base64 import b64encode
from collections.abc import Iterator

from service.config.game_file import MOST_BYTES, game_in
from service.config.yaml_file import YamlFile
from service.games.game import Json
from service.games.house.definition import Definition
from service.games.house.terms import read_hand
from service.odds.leaks import leaks_of
from service.odds.pricing import odds_of
from service.reports.document import Section
from service.reports.games.mathematics import figures, leaks_section, submission
from service.reports.games.rules_card import Offer, rules_card
from service.reports.printing import printed

_SOURCE = "The game file"


def answer(question: Json) -> Json:
    """Answers one question from the page. Raises BadInput for a mistake in the file."""
    file = YamlFile(_SOURCE, question["text"], MOST_BYTES)
    game = game_in(file, _SOURCE)
    offer = Offer(game, question["cap"], question["currency"])
    match question["want"]:
        case "figures":
            sections = [_as_json(section) for section in figures(offer)]
            return {"name": game.name, "title": game.title, "sections": sections, "pieces": list(_pieces(file, game))}
        case "leaks":
            return _as_json(leaks_section(offer, leaks_of(odds_of(game))))
        case want:
            document = rules_card(offer) if want == "rules" else submission(offer, leaks_of(odds_of(game)))
            return {"name": f"{game.name}-{want}.pdf", "pdf": b64encode(printed(document, "pdf")).decode()}


def _as_json(section: Section) -> Json:
    return {
        "title": section.title,
        "blocks": [{"kind": type(each).__name__, **each._asdict()} for each in section.blocks],
    }


def _pieces(file: YamlFile, game: Definition) -> Iterator[Json]:
    """Cuts the file's text at each pay, so that the page can offer the pays as fields and join it up again."""
    pays: dict[tuple[int, int], Json] = {}
    for section, payouts in (("wagers", game.wagers), ("bonuses", game.bonuses)):
        written = file.content.get(section)
        if not isinstance(written, dict):
            continue
        for payout in payouts:
            keys = written[payout.name]
            labels = {("paytable", hand): read_hand(hand).label for hand in keys.get("paytable", ())}
            for place, label in labels.items() or [(["pays"], "Beats the dealer")]:
                pays.setdefault(file.span_of((section, payout.name, *place)), {"wager": payout.title, "label": label})
    done = 0
    for (start, end), pay in sorted(pays.items()):
        is_simple = not set(file.text[start:end]) & set("\n{&")  # one line, and not reached through an alias
        if start >= done and is_simple:
            yield {"text": file.text[done:start]}
            yield {"text": file.text[start:end], **pay}
            done = end
    yield {"text": file.text[done:] + "\n"}
