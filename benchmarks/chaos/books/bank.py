"""The operator's payment system. It knows what it was answered, and never looks into the store."""

from itertools import count

_NO_ANSWER = (404, 503)  # An erased player, or a busy wallet.


class Bank:
    def __init__(self):
        self.sent, self.answers, self._numbers = {}, {}, count()

    @property
    def net(self):
        """Deposits less withdrawals."""
        return sum(self.sent[key][1] for key, status in self.answers.items() if status == 201)

    def pay(self, site, player, chips):
        """A deposit, or a withdrawal if `chips` is negative."""
        reference = f"payment {next(self._numbers)}"
        self.sent[reference] = player, chips
        return self.send(site, reference)

    def send(self, site, reference):
        player, chips = self.sent[reference]
        path = f"/v1/operator/players/{player}/{'deposits' if chips > 0 else 'withdrawals'}"
        response = site.operator.post(path, {"chips": abs(chips), "reference": reference})
        if (status := response.status_code) not in _NO_ANSWER:
            first = self.answers.setdefault(reference, status)
            assert status == first, f"{reference} was answered {first}, and now {response.text}"
        return response

    def repeat_unanswered(self, site):
        for reference in [each for each in self.sent if each not in self.answers]:
            self.send(site, reference)
