"""A network that loses a reply on its way to the browser."""


def lose_the_first_reply(page, address):
    """Gives a list that fills with the id of each request that is posted."""
    ids = []

    def answer(route):
        if route.request.method != "POST":
            return route.continue_()
        ids.append(route.request.post_data_json["id"])
        reply = route.fetch()
        return route.abort() if len(ids) == 1 else route.fulfill(response=reply)

    page.route(address, answer)
    return ids
